# What `cmake --install` puts in place, and the tarball and .deb that `cpack` makes of it.
# The folders are fixed, as systemd and archgrid-set-up look for them by name.
add_custom_command(TARGET archgrid POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E rm -rf man
  COMMAND archgrid write-man-pages man)

install(TARGETS archgrid DESTINATION bin)
install(PROGRAMS packaging/archgrid-make-certificate packaging/archgrid-set-up DESTINATION bin)
install(DIRECTORY packaging/systemd/ DESTINATION lib/systemd/system)
install(FILES packaging/agent.yml packaging/server.yml DESTINATION share/archgrid)
install(FILES packaging/completion/archgrid.bash DESTINATION share/bash-completion/completions RENAME archgrid)
install(FILES packaging/completion/_archgrid DESTINATION share/zsh/vendor-completions)
install(DIRECTORY ${PROJECT_BINARY_DIR}/man/ DESTINATION share/man/man1)
install(FILES README.md DESTINATION share/doc/archgrid)
install(DIRECTORY docs examples DESTINATION share/doc/archgrid)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME archgrid-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The archgrid project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Tests CUDA software across GPU architectures, toolkits and build options")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "An agent on each GPU host builds and tests, and a server shows the results.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "bubblewrap, ca-certificates, git (>= 1:2.38), openssl, passwd")
# The kernel suite is built with these.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ccache, cmake, g++, libgtest-dev, ninja-build, python3-pip")
file(GLOB CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA packaging/debian/*)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
