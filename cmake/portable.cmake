# The toolchain of the release build, which scripts/install-toolchain puts in build/toolchain/CPU. What it makes needs
# only glibc 2.28.
set(ARCHGRID_CPU ${CMAKE_HOST_SYSTEM_PROCESSOR} CACHE STRING "x86_64 or aarch64")
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ARCHGRID_CPU)
set(ARCHGRID_PORTABLE ON)

cmake_path(SET toolchain NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../build/toolchain/${ARCHGRID_CPU})
set(triplet ${ARCHGRID_CPU}-conda-linux-gnu)
if(NOT EXISTS ${toolchain}/compiler)
  message(FATAL_ERROR "The compiler is missing; run: scripts/install-toolchain ${ARCHGRID_CPU}")
endif()
set(CMAKE_C_COMPILER ${toolchain}/compiler/bin/${triplet}-gcc)
set(CMAKE_CXX_COMPILER ${toolchain}/compiler/bin/${triplet}-g++)

if(NOT ARCHGRID_CPU STREQUAL CMAKE_HOST_SYSTEM_PROCESSOR)
  set(CMAKE_SYSTEM_NAME Linux)
  set(CMAKE_SYSTEM_PROCESSOR ${ARCHGRID_CPU})
  set(CMAKE_CROSSCOMPILING_EMULATOR qemu-${ARCHGRID_CPU}-static -L ${toolchain}/compiler/${triplet}/sysroot)
endif()

# Nothing of this machine's own libraries.
set(CMAKE_FIND_ROOT_PATH ${toolchain}/libraries)
foreach(kind LIBRARY INCLUDE PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(ENV{PKG_CONFIG_LIBDIR} /nonexistent)
set(OPENSSL_USE_STATIC_LIBS ON)
set(CMAKE_LIBRARY_PATH /usr/lib/${ARCHGRID_CPU}-linux-gnu)
set(CMAKE_PREFIX_PATH /usr/lib/${ARCHGRID_CPU}-linux-gnu/cmake)

foreach(language C CXX)
  set(CMAKE_${language}_STANDARD_INCLUDE_DIRECTORIES
    ${toolchain}/libraries/usr/include ${toolchain}/libraries/usr/include/${ARCHGRID_CPU}-linux-gnu)
  set(CMAKE_${language}_STANDARD_LIBRARIES "${toolchain}/libraries/libnewer_glibc.a -lpthread -ldl")
endforeach()
