cmake_minimum_required(VERSION 3.22)
project(Sombrero VERSION 0.2.0 LANGUAGES CXX DESCRIPTION "An N-body galaxy simulator")

option(SOMBRERO_OPENGL "Build the window, render and the GPU methods" ON)
option(SOMBRERO_TESTS "Build the tests, benchmarks and examples" OFF)
option(SOMBRERO_PYTHON "Build the Python package; needs nanobind" OFF)
option(SOMBRERO_UNITY "Compile each folder as one file: quicker from scratch, slower after a small edit" ON)
option(SOMBRERO_WERROR "Treat compiler warnings as errors" OFF)
option(SOMBRERO_SANITIZE "Check for memory errors and undefined behaviour" OFF)
option(SOMBRERO_FUZZ "Build the libFuzzer targets, with the sanitizers; needs Clang" OFF)

if(APPLE)
  message(FATAL_ERROR "src/platform has nothing for macOS")
endif()

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The builds without OpenGL and with the sanitizers then reuse whatever they share with the usual one.
find_program(SOMBRERO_CCACHE ccache)
if(SOMBRERO_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${SOMBRERO_CCACHE})
endif()

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -fno-math-errno
                    $<$<BOOL:${SOMBRERO_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)  # GCC 12 sees overlaps inside std::string that are not there (its bug 105329)
endif()

if(MINGW)
  # GCC cannot align the stack for AVX there (its bug 54412).
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wa,-muse-unaligned-vector-move,-mbig-obj>)
  add_compile_definitions(WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00)
endif()

if(SOMBRERO_SANITIZE OR SOMBRERO_FUZZ)
  add_link_options(-fsanitize=address,undefined)  # src/CMakeLists.txt has the compiler's options
endif()

include(third_party/Dependencies.cmake)
include(cmake/Layers.cmake)
add_subdirectory(src)
add_subdirectory(packaging)
if(SOMBRERO_PYTHON)
  add_subdirectory(python)
endif()

if(SOMBRERO_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(SOMBRERO_TESTS AND SOMBRERO_OPENGL)
  add_subdirectory(benchmarks)
  add_subdirectory(examples)
endif()
if(SOMBRERO_TESTS OR SOMBRERO_FUZZ)
  add_subdirectory(fuzz)
endif()
