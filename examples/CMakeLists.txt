# A standalone project that you can copy: cmake -S examples -B build-examples, with Sombrero installed.
cmake_minimum_required(VERSION 3.22)
project(SombreroExamples LANGUAGES CXX)

if(NOT TARGET Sombrero::Sombrero)
  find_package(Sombrero 0.1 REQUIRED)
endif()
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

foreach(example merger integrators desire-paths)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE Sombrero::Sombrero)
endforeach()
