cmake_minimum_required(VERSION 3.22)
project(Sombrero VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "An N-body galaxy simulator")

option(SOMBRERO_TESTS "Build the tests and benchmarks" OFF)
option(SOMBRERO_WERROR "Treat compiler warnings as errors" OFF)
option(SOMBRERO_SANITIZE "Check for memory errors and undefined behaviour" OFF)
option(SOMBRERO_FUZZ "Build the libFuzzer targets, with the sanitizers; needs Clang" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -fno-math-errno
                    $<$<BOOL:${SOMBRERO_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)  # GCC 12 sees overlaps inside std::string that are not there (its bug 105329)
endif()

if(SOMBRERO_SANITIZE OR SOMBRERO_FUZZ)
  add_link_options(-fsanitize=address,undefined)  # src/CMakeLists.txt has the compiler's options
endif()

include(third_party/Dependencies.cmake)
include(cmake/Layers.cmake)
add_subdirectory(src)

if(SOMBRERO_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
endif()
if(SOMBRERO_TESTS OR SOMBRERO_FUZZ)
  add_subdirectory(fuzz)
endif()
