# Only the product is instrumented: doing the tests too would double the build.
if(SOMBRERO_SANITIZE OR SOMBRERO_FUZZ)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -DNDEBUG")
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
                      $<$<BOOL:${SOMBRERO_FUZZ}>:-fsanitize=fuzzer-no-link>)
endif()
if(SOMBRERO_SANITIZE)
  # These check every use of a pointer, which takes a third of the build. AddressSanitizer catches the accesses that
  # they warn of, and the fuzzers, whose parsers might misalign one, keep them.
  add_compile_options(-fno-sanitize=null,alignment,vptr,pointer-overflow,object-size)
endif()

# The layers also go into the shared library. No function of theirs is meant to be replaced, so they may inline.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-fno-semantic-interposition)

sombrero_layer(platform API core/errors core/progress PUBLIC fmt::fmt)

sombrero_layer(numerics USES platform PUBLIC glm::glm OpenMP::OpenMP_CXX PRIVATE Eigen3::Eigen
               API core/vectors core/random core/image core/integrators core/units core/force_law
                   core/field_sample core/external_field)

sombrero_layer(particles USES numerics API core/nudge core/particles core/analytic_potential core/rigid_halo core/snapshot)

sombrero_layer(scene USES particles ALSO modules/*/declaration.cpp PRIVATE BoostMath::headers
               API core/scene core/cosmology core/gas core/galaxy core/view core/sun core/settings core/setting_text)

sombrero_layer(compute USES scene PRIVATE hwy::hwy NEEDS_OPENGL "gl/.*")

sombrero_layer(spatial USES compute PRIVATE hwy::hwy NEEDS_OPENGL "gpu_.*")

sombrero_layer(gravity USES spatial PRIVATE hwy::hwy NEEDS_OPENGL "(.*/)?gpu[_/].*")
configure_file(gravity/build_options.h.in generated/build_options.h)
target_include_directories(sombrero_gravity PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

sombrero_layer(physics USES gravity PRIVATE hwy::hwy NEEDS_OPENGL "(.*/)?gpu_.*")

sombrero_layer(stepping USES physics NEEDS_OPENGL "gpu_.*")

sombrero_layer(modules USES physics PRIVATE hwy::hwy NEEDS_OPENGL "(.*/)?gpu[_/].*")

foreach(layer compute spatial physics gravity modules)
  target_compile_definitions(sombrero_${layer} PRIVATE ${SOMBRERO_HIGHWAY_TARGETS})
  target_compile_options(sombrero_${layer} PRIVATE -ffp-contract=fast)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    # Highway 1.0 marks its NEON functions so, and implicit constructors could not inline them. No cipher is used.
    target_compile_options(sombrero_${layer} PRIVATE -march=armv8-a+crypto)
  endif()
endforeach()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # With these, GCC 12 takes deposit_on() for a function without effects, and drops the calls to it.
  foreach(layer compute spatial physics gravity modules)
    target_compile_options(sombrero_${layer} PRIVATE -fno-ipa-modref -fno-ipa-pure-const)
  endforeach()
  # It would clear the short rows of a tile with `rep stos`, which takes longer to start than stores to finish.
  set_source_files_properties(gravity/blur/cpu/tile_blur.cpp
                              PROPERTIES COMPILE_OPTIONS -fno-tree-loop-distribute-patterns)
endif()

sombrero_layer(models USES scene API models/generate PRIVATE BoostMath::headers)

sombrero_layer(io USES scene API io/files io/input_file io/particle_file io/png io/scene_file
               PRIVATE tomlplusplus::tomlplusplus PNG::PNG PkgConfig::HDF5 PkgConfig::CFITSIO PkgConfig::ICU)
sombrero_embed(io presets MATCHING presets/*.toml)

sombrero_layer(engine USES stepping modules io models API engine/simulation engine/loading engine/saving)

sombrero_layer(analysis USES engine
               API engine/comparison engine/density_field engine/diagnostics engine/diagnostics_log engine/measures
                   engine/cosmic_structure engine/sky_maps engine/structure
               PRIVATE BoostMath::headers)

sombrero_layer(run USES analysis API engine/run sombrero)

sombrero_layer(render USES compute PRIVATE Freetype::Freetype PkgConfig::FONTCONFIG
               NEEDS_OPENGL "renderer|all_sky/(all_sky|shell_pyramid)|light/(dust|light_pyramid|splat)|live_styles|target|vertices")
target_compile_definitions(sombrero_render PRIVATE SOMBRERO_FONT="${SOMBRERO_FONT}")

sombrero_layer(studio USES run render NEEDS_OPENGL frame_timing)

sombrero_layer(app USES studio PRIVATE Threads::Threads NEEDS_OPENGL ".*")

sombrero_layer(cli USES app PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads NEEDS_OPENGL render)
target_compile_definitions(sombrero_cli PRIVATE SOMBRERO_VERSION="${PROJECT_VERSION}")

foreach(layer app cli)
  target_compile_options(sombrero_${layer} PRIVATE -Og)  # nothing here is hot, and optimising doubles their build
endforeach()

if(SOMBRERO_OPENGL)
  target_link_libraries(sombrero_compute PUBLIC GLEW::GLEW ${SOMBRERO_OPENGL_LIBRARIES})
  target_compile_definitions(sombrero_compute PUBLIC GLEW_NO_GLU PRIVATE EGL_NO_X11)
  sombrero_embed(compute shaders MATCHING shaders/* src/*.glsl.h)
  sombrero_embed(app thumbnails MATCHING presets/thumbnails/*.png)
  target_link_libraries(sombrero_app PRIVATE glfw imgui::imgui)
endif()

if(SOMBRERO_SANITIZE)
  foreach(layer io engine analysis run render studio app cli)
    target_compile_options(sombrero_${layer} PRIVATE -O0)  # optimising these takes longer than it saves
  endforeach()
endif()

add_executable(sombrero main.cpp)
target_link_libraries(sombrero PRIVATE sombrero_cli)
if(WIN32)
  enable_language(RC)
  target_sources(sombrero PRIVATE ../packaging/windows/sombrero.rc ../packaging/windows/sombrero.def)
  # Linux's stack, and see platform/windows/text.cpp.
  target_link_options(sombrero PRIVATE $<$<BOOL:${MINGW}>:-Wl,--stack,8388608,--wrap=mbrtowc>)
endif()

# The engine and all below it as one shared library, so that its users need only fmt's and GLM's headers.
add_library(sombrero_library SHARED)
add_library(Sombrero::Sombrero ALIAS sombrero_library)
set_target_properties(sombrero_library PROPERTIES OUTPUT_NAME sombrero EXPORT_NAME Sombrero VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
foreach(layer platform numerics particles scene compute spatial gravity physics stepping modules models io
        engine analysis run)
  target_sources(sombrero_library PRIVATE $<TARGET_OBJECTS:sombrero_${layer}>)
endforeach()
target_link_libraries(sombrero_library PUBLIC fmt::fmt glm::glm PRIVATE sombrero_run)
target_compile_features(sombrero_library PUBLIC cxx_std_20)
target_include_directories(sombrero_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

sombrero_enforce_layers(sombrero sombrero_library)
