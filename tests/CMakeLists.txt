if(NOT SOMBRERO_OPENGL)
  # The solvers and the steppers, on the CPU: what differs between processors.
  file(GLOB sources CONFIGURE_DEPENDS gravity/*.cpp physics/*.cpp stepping/*.cpp support/main.cpp support/process.cpp
       support/samples.cpp)
  add_executable(sombrero-tests ${sources})
  sombrero_unite(sombrero-tests)
  target_include_directories(sombrero-tests PRIVATE .)
  target_link_libraries(sombrero-tests PRIVATE sombrero_analysis hwy::hwy GTest::gmock)
  target_compile_options(sombrero-tests PRIVATE -O1)
  add_test(NAME sombrero-tests COMMAND sombrero-tests --gtest_filter=-*gpu*:*Gpu*)
  return()
endif()

add_library(sombrero-gl-spy SHARED spy/gl_spy.cpp spy/pretended_cards.cpp spy/strict_driver.cpp)
target_include_directories(sombrero-gl-spy PUBLIC .)
target_link_libraries(sombrero-gl-spy PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(sombrero-gl-spy PRIVATE EGL_NO_X11)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX "/(spy|cards|library)/[^/]*$")
add_executable(sombrero-tests ${sources})
# GoogleTest takes longer to parse than most folders' own tests.
sombrero_unite(sombrero-tests analysis+compute+render+studio cli+engine+platform+support gravity+models+physics+stepping
               io+particles)
target_link_libraries(sombrero-tests PRIVATE sombrero-gl-spy sombrero_app hwy::hwy nlohmann_json::nlohmann_json
                      GTest::gmock imgui::imgui X11::X11 PkgConfig::HDF5)
target_compile_definitions(sombrero-tests PRIVATE SOMBRERO_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
set_source_files_properties(support/main.cpp PROPERTIES COMPILE_DEFINITIONS SOMBRERO_HAS_GL_SPY)
target_compile_options(sombrero-tests PRIVATE -Og)
add_dependencies(sombrero-tests sombrero)
add_test(NAME sombrero-tests COMMAND sombrero-tests)

add_subdirectory(library EXCLUDE_FROM_ALL)  # for the linter; ./check --install builds it

add_executable(sombrero-write-shaders write_shaders.cpp)
target_link_libraries(sombrero-write-shaders PRIVATE sombrero_compute)

pkg_check_modules(DRM QUIET libdrm)
if(DRM_FOUND)
  add_executable(sombrero-count-spills cards/count_spills.cpp cards/stub_kernel.cpp)
  set_target_properties(sombrero-count-spills PROPERTIES ENABLE_EXPORTS ON)
  target_include_directories(sombrero-count-spills PRIVATE .)
  target_include_directories(sombrero-count-spills SYSTEM PRIVATE ${DRM_INCLUDE_DIRS})
  target_compile_definitions(sombrero-count-spills PRIVATE EGL_NO_X11)
  target_link_libraries(sombrero-count-spills PRIVATE ${SOMBRERO_OPENGL_LIBRARIES})
endif()
