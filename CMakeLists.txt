cmake_minimum_required(VERSION 3.25)
project(archgrid VERSION 0.3.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(CTest)
include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
include(cmake/embed.cmake)
include(cmake/layers.cmake)
include(cmake/libc_module.cmake)

add_subdirectory(compile_hook)
add_subdirectory(witness)
archgrid_embed(archgrid_embedded LIBRARIES archgrid_compile_hook archgrid_witness
  FOLDERS kernels matrices web core/cuda/data core/diagnosis/data agent/inventory/data agent/steps/data
    agent/toolkits/data server/store/migrations)

archgrid_layer(core
  PARTS base cuda model matrix results diagnosis witness binaries carry placement verdict measure bisection lifecycle display starter
  LINKS archgrid_embedded archgrid_core_dependencies)
archgrid_layer(client USES core LINKS CURL::libcurl OpenSSL::SSL)
archgrid_layer(process USES core)
archgrid_layer(agent USES core client process
  PARTS base inventory folders cards source surroundings steps reuse witness carry outputs phases spool launchers jobs toolkits
  LINKS ${CMAKE_DL_LIBS})
archgrid_layer(server USES core client process
  PARTS base store access scheduling views bisection notices github http api pages routes export transport
  LINKS archgrid_server_dependencies)
archgrid_layer(cli USES core client process agent server)
# These compile a large library, or set it up with macros.
set_property(SOURCE core/base/format.cpp core/base/log.cpp server/transport/transport.cpp cli/command_line.cpp
  PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
if(ARCHGRID_PORTABLE)
  # GCC 14 warns falsely within fmt 9, which these two compile.
  set_property(SOURCE core/base/format.cpp core/base/log.cpp
    PROPERTY COMPILE_OPTIONS -Wno-array-bounds -Wno-stringop-overflow)
endif()
set_property(SOURCE core/base/release.cpp PROPERTY COMPILE_DEFINITIONS ARCHGRID_VERSION="${PROJECT_VERSION}")

add_executable(archgrid cli/main.cpp)
target_link_libraries(archgrid PRIVATE archgrid_cli)
include(cmake/packaging.cmake)

# For scripts/lint, whose clang-tidy loads it.
if(ARCHGRID_LLVM_HEADERS)
  add_library(tidy_plugin MODULE scripts/lib/tidy_plugin.cpp)
  target_include_directories(tidy_plugin SYSTEM PRIVATE ${ARCHGRID_LLVM_HEADERS})
  target_compile_options(tidy_plugin PRIVATE -fno-rtti)
  add_library(newer_glibc OBJECT EXCLUDE_FROM_ALL cmake/newer_glibc.cpp) # only so that it is linted
endif()

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
