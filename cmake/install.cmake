include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS lumat)
install(TARGETS lumat_shared lumat_static lumat_core EXPORT lumat
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/lumat TYPE INCLUDE)
install(DIRECTORY docs spec examples TYPE DOC)
install(FILES README.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY shaders mod DESTINATION ${CMAKE_INSTALL_DATADIR}/lumat OPTIONAL)

# Paths are relative to the file itself, so that an installed tree can be moved.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX
  BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig OUTPUT_VARIABLE pkgconfig_to_prefix)
list(JOIN LUMAT_DEPENDENCIES_STATIC_LDFLAGS " " static_libraries)
list(JOIN dependencies " " dependency_names)
configure_file(cmake/lumat.pc.in lumat.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/lumat.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/lumat)
configure_file(cmake/lumat-config.cmake.in lumat-config.cmake @ONLY)
write_basic_package_version_file(lumat-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT lumat NAMESPACE lumat:: FILE lumat-targets.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/lumat-config.cmake
  ${PROJECT_BINARY_DIR}/lumat-config-version.cmake DESTINATION ${package_folder})

# The command writes its own man page and completions, so a cross build goes without.
function(lumat_install_printed name destination)
  add_custom_command(OUTPUT printed/${name} DEPENDS lumat
    COMMAND ${CMAKE_COMMAND} -E make_directory printed
    COMMAND lumat ${ARGN} > printed/${name})
  target_sources(printed_files PRIVATE printed/${name})
  install(FILES ${PROJECT_BINARY_DIR}/printed/${name} DESTINATION ${destination})
endfunction()
if(NOT CMAKE_CROSSCOMPILING)
  add_custom_target(printed_files ALL)
  lumat_install_printed(lumat.1 ${CMAKE_INSTALL_MANDIR}/man1 manual)
  lumat_install_printed(lumat ${CMAKE_INSTALL_DATADIR}/bash-completion/completions completion bash)
  lumat_install_printed(_lumat ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions completion zsh)
  lumat_install_printed(lumat.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d completion fish)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The lumat authors")
  set(CPACK_PACKAGE_DESCRIPTION "The lumat command, library, headers and specification.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
  # Only a static link needs these.
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "libpng-dev, libjpeg-dev, libdeflate-dev, zlib1g-dev, libzip-dev, libjson-c-dev, minetest-server")
  include(CPack)
endif()
