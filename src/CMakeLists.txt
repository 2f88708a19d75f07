# Only the product is instrumented: doing the tests too would double the build.
if(SOMBRERO_SANITIZE OR SOMBRERO_FUZZ)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -DNDEBUG -D_GLIBCXX_ASSERTIONS")
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
                      $<$<BOOL:${SOMBRERO_FUZZ}>:-fsanitize=fuzzer-no-link>)
endif()

sombrero_layer(core PUBLIC fmt::fmt glm::glm OpenMP::OpenMP_CXX)

sombrero_layer(cpu USES core PRIVATE hwy::hwy)
target_compile_definitions(sombrero_cpu PRIVATE ${SOMBRERO_HIGHWAY_TARGETS})
target_compile_options(sombrero_cpu PRIVATE -ffp-contract=fast)

sombrero_layer(gl USES core PUBLIC GLEW::GLEW OpenGL::OpenGL PRIVATE OpenGL::EGL)
target_compile_definitions(sombrero_gl PUBLIC GLEW_NO_GLU PRIVATE EGL_NO_X11)
sombrero_embed(gl shaders)

sombrero_layer(gpu USES gl)

sombrero_layer(models USES core)

sombrero_layer(io USES core PRIVATE tomlplusplus::tomlplusplus PNG::PNG PkgConfig::HDF5)
sombrero_embed(io presets)

sombrero_layer(engine USES core io models PRIVATE sombrero_cpu sombrero_gpu)

sombrero_layer(render USES gl PRIVATE PkgConfig::STB)

sombrero_layer(studio USES engine render)

sombrero_layer(app USES studio PRIVATE glfw PkgConfig::IMGUI Threads::Threads)

sombrero_layer(cli USES app PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)
target_compile_definitions(sombrero_cli PRIVATE SOMBRERO_VERSION="${PROJECT_VERSION}")
target_compile_options(sombrero_cli PRIVATE -O1)  # nothing here is hot, and its libraries are slow to optimise

if(SOMBRERO_SANITIZE)
  foreach(layer io gl gpu engine render studio app cli)
    target_compile_options(sombrero_${layer} PRIVATE -O0)  # optimising these takes longer than it saves
  endforeach()
endif()

add_executable(sombrero main.cpp)
target_link_libraries(sombrero PRIVATE sombrero_cli)
