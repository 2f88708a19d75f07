# Checks the installed library: each header compiles by itself, and the names in docs/library.md work.
cmake_minimum_required(VERSION 3.22)
project(SombreroLibraryTest LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(Sombrero 0.1 REQUIRED)
  set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)  # which would hide the headers' warnings
  add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -Werror)

  get_target_property(folder Sombrero::Sombrero INTERFACE_INCLUDE_DIRECTORIES)
  file(GLOB_RECURSE headers RELATIVE ${folder}/sombrero ${folder}/sombrero/*.h)
  add_library(each-header OBJECT)
  target_link_libraries(each-header PRIVATE Sombrero::Sombrero)
  foreach(header IN LISTS headers)
    file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <sombrero/${header}>\n")
    target_sources(each-header PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
  endforeach()
endif()

add_executable(documented documented.cpp)
target_link_libraries(documented PRIVATE Sombrero::Sombrero)
target_compile_options(documented PRIVATE -O0)
