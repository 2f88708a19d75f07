# The package's compiled parts. `cmake --install --component python` puts them beside its sources.
if(NOT SOMBRERO_OPENGL)
  message(FATAL_ERROR "The Python package draws pictures, so SOMBRERO_PYTHON needs SOMBRERO_OPENGL")
endif()

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS bindings/*.cpp)
nanobind_add_module(sombrero_python NOSTRIP NB_SUPPRESS_WARNINGS ${sources})
target_compile_options(nanobind-static PRIVATE -w)  # its own sources are not ours to keep free of warnings
sombrero_unite(sombrero_python)
set_target_properties(sombrero_python PROPERTIES OUTPUT_NAME _core)
target_link_libraries(sombrero_python PRIVATE sombrero_studio)
target_compile_definitions(sombrero_python PRIVATE SOMBRERO_VERSION="${PROJECT_VERSION}")
# Hides the static libraries' symbols, so that calls cannot bind to another copy loaded by the interpreter.
target_link_options(sombrero_python PRIVATE LINKER:--exclude-libs,ALL)

add_executable(sombrero-hdf5-trial hdf5_trial.cpp)
target_link_libraries(sombrero-hdf5-trial PRIVATE sombrero_io)

install(TARGETS sombrero_python DESTINATION sombrero COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS sombrero sombrero-hdf5-trial DESTINATION sombrero/programs COMPONENT python EXCLUDE_FROM_ALL)
