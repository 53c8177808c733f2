# The library that is preloaded into the processes of a build. It needs only glibc.
add_library(archgrid_compile_hook MODULE compile_hook.cpp)
archgrid_libc_module(archgrid_compile_hook compile_hook)
