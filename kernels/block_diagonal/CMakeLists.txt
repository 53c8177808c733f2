add_kernel_group(block_diagonal SOURCES block_diagonal.cu block_diagonal_test.cpp)
if(KERNELS_MISTAKE STREQUAL "quiet-fallback")
  target_compile_definitions(block_diagonal PRIVATE QUIET_FALLBACK)
endif()
