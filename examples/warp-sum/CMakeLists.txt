cmake_minimum_required(VERSION 3.21)
project(warp_sum LANGUAGES CUDA)

add_executable(warp_sum warp_sum.cu)

enable_testing()
add_test(NAME warp_sum COMMAND warp_sum)
