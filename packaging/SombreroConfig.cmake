# find_package(Sombrero) defines the target Sombrero::Sombrero.
include(CMakeFindDependencyMacro)
find_dependency(fmt)
find_dependency(glm)
include(${CMAKE_CURRENT_LIST_DIR}/SombreroTargets.cmake)
