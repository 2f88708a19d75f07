# With SOMBRERO_UNITY, compiles a target's sources as one file for each folder, so that their headers are parsed
# once. Highway's kernels include themselves for each instruction set, and stay apart.
function(sombrero_unite target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${SOMBRERO_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    file(STRINGS ${source} is_kernel REGEX "foreach_target")
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    if(NOT is_kernel)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# sombrero_layer(NAME USES layer... PUBLIC library... PRIVATE library... NEEDS_OPENGL pattern) makes a library of
# src/NAME. A layer's headers are visible only to those that use it, so a wrong include fails to build.
# Without OpenGL, the layer's without_opengl.cpp takes the place of the sources whose names match the pattern.
function(sombrero_layer name)
  cmake_parse_arguments(LAYER "" "NEEDS_OPENGL" "USES;PUBLIC;PRIVATE" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/without_opengl.cpp$")
  if(NOT SOMBRERO_OPENGL AND LAYER_NEEDS_OPENGL)
    list(FILTER sources EXCLUDE REGEX "/(${LAYER_NEEDS_OPENGL}).cpp$")
    file(GLOB stand_in ${PROJECT_SOURCE_DIR}/src/${name}/without_opengl.cpp)
    list(APPEND sources ${stand_in})
  endif()
  add_library(sombrero_${name} STATIC ${sources})
  sombrero_unite(sombrero_${name})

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
