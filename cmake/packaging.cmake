# What `cmake --install` puts in place, and the tarball, .deb, .rpm and wheel that `cpack` makes of it.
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

set(CPACK_GENERATOR TGZ DEB RPM External)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME archgrid-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The archgrid project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Tests CUDA software across GPU architectures, toolkits and build options")
set(CPACK_PACKAGE_DESCRIPTION "An agent on each GPU host builds and tests, and a server shows the results.")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE amd64)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE arm64)
endif()
set(CPACK_DEBIAN_PACKAGE_DEPENDS "bubblewrap, ca-certificates, git (>= 1:2.25), libc6 (>= 2.28), openssl, passwd")
# The kernel suite is built with these.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ccache, cmake, g++, libgtest-dev, ninja-build, python3-pip")
file(GLOB CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA packaging/debian/*)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_RPM_FILE_NAME RPM-DEFAULT)
set(CPACK_RPM_PACKAGE_ARCHITECTURE ${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_RPM_PACKAGE_DESCRIPTION ${CPACK_PACKAGE_DESCRIPTION})
set(CPACK_RPM_PACKAGE_RELOCATABLE OFF)
# By names that Red Hat and SUSE share.
set(CPACK_RPM_PACKAGE_REQUIRES "bubblewrap, ca-certificates, git-core >= 2.25, openssl, /usr/sbin/useradd")
set(CPACK_RPM_POST_INSTALL_SCRIPT_FILE ${PROJECT_SOURCE_DIR}/packaging/rpm/post)
set(CPACK_RPM_PRE_UNINSTALL_SCRIPT_FILE ${PROJECT_SOURCE_DIR}/packaging/rpm/preun)
set(CPACK_RPM_COMPRESSION_TYPE xz)
# The files are final, and the folders above them are the system's.
set(CPACK_RPM_SPEC_MORE_DEFINE "%define __os_install_post %{nil}\n%define _build_id_links none")
set(CPACK_RPM_EXCLUDE_FROM_AUTO_FILELIST_ADDITION /usr/lib/systemd /usr/lib/systemd/system /usr/share/man
  /usr/share/man/man1 /usr/share/bash-completion /usr/share/bash-completion/completions /usr/share/zsh)

set(CPACK_EXTERNAL_ENABLE_STAGING ON)
set(CPACK_EXTERNAL_PACKAGE_SCRIPT ${PROJECT_SOURCE_DIR}/cmake/wheel.cmake)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
