cmake_minimum_required(VERSION 3.13)
project(app C)

find_package(gpuspec 0.1 REQUIRED)
add_executable(app app.c)
target_link_libraries(app PRIVATE gpuspec::gpuspec)

if(TARGET gpuspec::static)
  add_executable(app-static app.c)
  target_link_libraries(app-static PRIVATE gpuspec::static)
endif()
