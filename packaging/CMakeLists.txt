# What `cmake --install` copies and `cpack` packs, as the components `program` and `library`.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

configure_file(sombrero.1.in sombrero.1 @ONLY)
file(ARCHIVE_CREATE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/sombrero.1.gz PATHS ${CMAKE_CURRENT_BINARY_DIR}/sombrero.1
     FORMAT raw COMPRESSION GZip COMPRESSION_LEVEL 9)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
set(manual ${CMAKE_INSTALL_DATADIR}/doc/sombrero)
install(TARGETS sombrero)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/sombrero.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ../README.md ../CHANGELOG.md DESTINATION ${manual})
install(FILES ../LICENSE DESTINATION ${manual} RENAME copyright)
install(DIRECTORY ../docs ../presets DESTINATION ${manual})
install(FILES ../third_party/README.md DESTINATION ${manual}/third_party)
if(SOMBRERO_OPENGL)
  install(FILES sombrero.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
  install(FILES sombrero.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
endif()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Sombrero)
install(DIRECTORY ../include/sombrero DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS sombrero_library EXPORT SombreroTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT SombreroTargets NAMESPACE Sombrero:: DESTINATION ${package})
write_basic_package_version_file(SombreroConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES SombreroConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/SombreroConfigVersion.cmake DESTINATION ${package})
install(DIRECTORY ../examples DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/libsombrero-dev PATTERN __pycache__ EXCLUDE)
install(FILES ../LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/libsombrero-dev RENAME copyright)

if(PROJECT_IS_TOP_LEVEL)
  include(Debian.cmake)
endif()
