# sombrero_layer(NAME USES layer... PUBLIC library... PRIVATE library...) makes a library of src/NAME.
# A layer's headers are visible only to those that use it, so a wrong include fails to build.
function(sombrero_layer name)
  cmake_parse_arguments(LAYER "" "" "USES;PUBLIC;PRIVATE" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  add_library(sombrero_${name} STATIC ${sources})

  set(headers ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${headers}/sombrero)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/${name} ${headers}/sombrero/${name} SYMBOLIC)
  target_include_directories(sombrero_${name} PUBLIC ${headers})

  list(TRANSFORM LAYER_USES PREPEND sombrero_)
  target_link_libraries(sombrero_${name} PUBLIC ${LAYER_USES} ${LAYER_PUBLIC} PRIVATE ${LAYER_PRIVATE})
endfunction()

# Compiles the text files of a top-level folder into a layer, as `embedded_<folder>()`.
function(sombrero_embed layer folder)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded_${folder}.cpp)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/${folder} -DOUTPUT=${output}
            -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${files} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    VERBATIM)
  target_sources(sombrero_${layer} PRIVATE ${output})
endfunction()
