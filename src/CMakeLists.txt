# Only the product is instrumented: doing the tests too would double the build.
if(SOMBRERO_SANITIZE OR SOMBRERO_FUZZ)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -DNDEBUG -D_GLIBCXX_ASSERTIONS")
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
                      $<$<BOOL:${SOMBRERO_FUZZ}>:-fsanitize=fuzzer-no-link>)
endif()

# The layers also go into the shared library. No function of theirs is meant to be replaced, so they may inline.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-fno-semantic-interposition)

sombrero_layer(core PUBLIC fmt::fmt glm::glm OpenMP::OpenMP_CXX)

sombrero_layer(cpu USES core PRIVATE hwy::hwy)
target_compile_definitions(sombrero_cpu PRIVATE ${SOMBRERO_HIGHWAY_TARGETS})
target_compile_options(sombrero_cpu PRIVATE -ffp-contract=fast)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # With these, GCC 12 takes deposit_on() for a function without effects, and drops the calls to it.
  target_compile_options(sombrero_cpu PRIVATE -fno-ipa-modref -fno-ipa-pure-const)
  # It would clear the short rows of a tile with `rep stos`, which takes longer to start than stores to finish.
  set_source_files_properties(cpu/tile_blur.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-loop-distribute-patterns)
endif()

sombrero_layer(gl USES core NEEDS_OPENGL "[^/]*")

sombrero_layer(gpu USES gl NEEDS_OPENGL "[^/]*")

sombrero_layer(models USES core)

sombrero_layer(io USES core PRIVATE tomlplusplus::tomlplusplus PNG::PNG Iconv::Iconv PkgConfig::HDF5)
sombrero_embed(io presets)

sombrero_layer(engine USES core io models PRIVATE sombrero_cpu sombrero_gpu)

sombrero_layer(render USES gl PRIVATE Freetype::Freetype NEEDS_OPENGL "renderer|splat|target|vertices")
target_compile_definitions(sombrero_render PRIVATE SOMBRERO_FONT="${SOMBRERO_FONT}")

sombrero_layer(studio USES engine render NEEDS_OPENGL frame_timing)

sombrero_layer(app USES studio PRIVATE Threads::Threads NEEDS_OPENGL "[^/]*")

sombrero_layer(cli USES app PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads NEEDS_OPENGL render)
target_compile_definitions(sombrero_cli PRIVATE SOMBRERO_VERSION="${PROJECT_VERSION}")
target_compile_options(sombrero_cli PRIVATE -O1)  # nothing here is hot, and its libraries are slow to optimise

if(SOMBRERO_OPENGL)
  target_link_libraries(sombrero_gl PUBLIC GLEW::GLEW OpenGL::OpenGL PRIVATE OpenGL::EGL)
  target_compile_definitions(sombrero_gl PUBLIC GLEW_NO_GLU PRIVATE EGL_NO_X11)
  sombrero_embed(gl shaders)
  target_link_libraries(sombrero_app PRIVATE glfw imgui::imgui)
endif()

if(SOMBRERO_SANITIZE)
  foreach(layer io gl gpu engine render studio app cli)
    target_compile_options(sombrero_${layer} PRIVATE -O0)  # optimising these takes longer than it saves
  endforeach()
endif()

add_executable(sombrero main.cpp)
target_link_libraries(sombrero PRIVATE sombrero_cli)

# The engine and all below it as one shared library, so that its users need only fmt's and GLM's headers.
add_library(sombrero_library SHARED)
add_library(Sombrero::Sombrero ALIAS sombrero_library)
set_target_properties(sombrero_library PROPERTIES OUTPUT_NAME sombrero EXPORT_NAME Sombrero VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
foreach(layer core cpu gl gpu models io engine)
  target_sources(sombrero_library PRIVATE $<TARGET_OBJECTS:sombrero_${layer}>)
endforeach()
target_link_libraries(sombrero_library PUBLIC fmt::fmt glm::glm PRIVATE sombrero_engine)
target_compile_features(sombrero_library PUBLIC cxx_std_20)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/library)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/include/library/sombrero SYMBOLIC)
target_include_directories(sombrero_library INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include/library>)
