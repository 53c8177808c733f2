# The library that the driver loads into the tests' processes. It needs only glibc, and exports one function.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.hpp)
add_library(archgrid_witness MODULE ${sources})
target_include_directories(archgrid_witness PRIVATE ${PROJECT_SOURCE_DIR})
archgrid_libc_module(archgrid_witness witness)
target_link_libraries(archgrid_witness PRIVATE ${CMAKE_DL_LIBS})
