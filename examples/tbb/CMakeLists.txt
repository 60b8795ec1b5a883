cmake_minimum_required(VERSION 3.19)
project(event_loop CXX)
find_package(isokern 0.1 REQUIRED)
find_package(TBB REQUIRED)

isokern_add_kernels(track_kernels CRATE kernels)

add_executable(event_loop main.cpp)
target_compile_features(event_loop PRIVATE cxx_std_17)
target_link_libraries(event_loop PRIVATE isokern::isokern track_kernels TBB::tbb)

enable_testing()
add_test(NAME event_loop COMMAND event_loop)
