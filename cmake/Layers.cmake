# With SOMBRERO_UNITY, compiles a target's sources as one file for each top-level folder, so that their headers
# are parsed once. Highway's kernels include themselves for each instruction set, and stay apart.
# Further arguments join folders, such as "io+engine".
function(sombrero_unite target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${SOMBRERO_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    file(STRINGS ${source} is_kernel REGEX "foreach_target")
    cmake_path(RELATIVE_PATH source)
    string(REGEX MATCH "^([^/]*)/" folder ${source})
    set(group "${CMAKE_MATCH_1}")
    foreach(joined IN LISTS ARGN)
      if("+${joined}+" MATCHES "[+]${group}[+]")
        string(REPLACE "+" "_" group ${joined})
      endif()
    endforeach()
    if(NOT is_kernel)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP "all_${group}")
    elseif(SOMBRERO_SANITIZE)
      # Instrumented kernels are slow to compile, and only those for this machine's best instruction set would run.
      set_source_files_properties(${source} PROPERTIES COMPILE_FLAGS "-march=native -DHWY_COMPILE_ONLY_STATIC")
    endif()
  endforeach()
endfunction()

# sombrero_layer(NAME USES layer... API header... PUBLIC library... PRIVATE library... NEEDS_OPENGL pattern ALSO glob)
# makes a library of src/NAME, its subfolders, and any sources that match the glob. API lists its headers in include/sombrero. Without OpenGL, its
# without_opengl.cpp takes the place of the sources whose paths match the pattern.
function(sombrero_layer name)
  cmake_parse_arguments(LAYER "" "NEEDS_OPENGL;ALSO" "USES;API;PUBLIC;PRIVATE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/src/modules/.*/declaration.cpp$")
  if(LAYER_ALSO)
    file(GLOB more CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${LAYER_ALSO})
    list(APPEND sources ${more})
  endif()
  if(WIN32)
    list(FILTER sources EXCLUDE REGEX "/src/${name}/(.*/)?linux/")
  else()
    list(FILTER sources EXCLUDE REGEX "/src/${name}/(.*/)?windows/")
  endif()
  set(stand_in ${sources})
  list(FILTER stand_in INCLUDE REGEX "/without_opengl.cpp$")
  list(FILTER sources EXCLUDE REGEX "/without_opengl.cpp$")
  if(NOT SOMBRERO_OPENGL AND LAYER_NEEDS_OPENGL)
    list(FILTER sources EXCLUDE REGEX "/src/${name}/(${LAYER_NEEDS_OPENGL}).cpp$")
    list(APPEND sources ${stand_in})
  endif()
  add_library(sombrero_${name} STATIC ${sources})
  sombrero_unite(sombrero_${name} scene+modules)
  target_include_directories(sombrero_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)

  string(APPEND SOMBRERO_LAYER_RULES "layer(${name} \"${LAYER_USES}\" \"${LAYER_API}\")\n")
  set(SOMBRERO_LAYER_RULES "${SOMBRERO_LAYER_RULES}" PARENT_SCOPE)
  list(TRANSFORM LAYER_USES PREPEND sombrero_)
  target_link_libraries(sombrero_${name} PUBLIC ${LAYER_USES} ${LAYER_PUBLIC} PRIVATE ${LAYER_PRIVATE})
endfunction()

# Makes the targets fail to build if any file includes a header of a layer that its own does not use.
function(sombrero_enforce_layers)
  set(rules ${CMAKE_CURRENT_BINARY_DIR}/layers.cmake)
  file(CONFIGURE OUTPUT ${rules} CONTENT "${SOMBRERO_LAYER_RULES}")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/*.h ${PROJECT_SOURCE_DIR}/src/*.cpp
       ${PROJECT_SOURCE_DIR}/include/*.h)
  set(script ${PROJECT_SOURCE_DIR}/cmake/CheckLayers.cmake)
  add_custom_command(
    OUTPUT layers.checked
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DRULES=${rules} -P ${script}
    COMMAND ${CMAKE_COMMAND} -E touch layers.checked
    DEPENDS ${files} ${rules} ${script}
    COMMENT "Checking includes against the layers"
    VERBATIM)
  add_custom_target(sombrero-layers DEPENDS layers.checked)
  foreach(target IN LISTS ARGN)
    add_dependencies(${target} sombrero-layers)
  endforeach()
endfunction()

# Compiles the files that match the patterns, in any subfolder, into a layer, as `embedded_<folder>()`.
function(sombrero_embed layer folder)
  cmake_parse_arguments(EMBED "" "" MATCHING ${ARGN})
  list(TRANSFORM EMBED_MATCHING PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
  set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded_${folder}.cpp)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DFOLDER=${folder} "-DFILES=${files}" -DOUTPUT=${output}
            -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${files} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    VERBATIM)
  target_sources(sombrero_${layer} PRIVATE ${output})
endfunction()
