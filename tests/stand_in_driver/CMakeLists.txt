# Builds libnvidia-ml.so.1 and libcuda.so.1, alone in their folder so that LD_LIBRARY_PATH can name it.
add_library(stand_in_driver SHARED nvml.cpp)
add_library(stand_in_cuda SHARED cuda.cpp)
add_dependencies(stand_in_driver stand_in_cuda)
set_target_properties(stand_in_driver PROPERTIES OUTPUT_NAME nvidia-ml)
set_target_properties(stand_in_cuda PROPERTIES OUTPUT_NAME cuda)
set_target_properties(stand_in_driver stand_in_cuda PROPERTIES
  SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/stand_in_driver)
# Programs that tests build have no sanitizer, and load this one.
target_compile_options(stand_in_cuda PRIVATE -fno-sanitize=all)
target_link_options(stand_in_cuda PRIVATE -fno-sanitize=all)
# Each may hold its own copy of the C++ library, and two that see each other cannot read files.
target_link_options(stand_in_driver PRIVATE LINKER:--exclude-libs,ALL)
target_link_options(stand_in_cuda PRIVATE LINKER:--exclude-libs,ALL)
