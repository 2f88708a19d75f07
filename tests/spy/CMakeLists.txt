add_library(sombrero-gl-spy SHARED gl_spy.cpp)
target_include_directories(sombrero-gl-spy PUBLIC ..)
target_link_libraries(sombrero-gl-spy PRIVATE ${CMAKE_DL_LIBS})
