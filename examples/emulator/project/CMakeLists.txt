# The same build in CMake. With no GPU: gpuspec emulate ctest
cmake_minimum_required(VERSION 3.18)
set(CMAKE_CUDA_ARCHITECTURES 80 CACHE STRING "80 is machine code and PTX; 80-real has no PTX")
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
project(apply LANGUAGES CXX CUDA)

add_library(apply STATIC maths.cu apply.cu)
set_target_properties(apply PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_RESOLVE_DEVICE_SYMBOLS ON)
target_compile_options(apply PRIVATE -lineinfo)

add_executable(program main.cpp)
target_link_libraries(program PRIVATE apply)

enable_testing()
add_test(NAME apply_f COMMAND program)
