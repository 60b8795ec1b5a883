cmake_minimum_required(VERSION 3.19)
project(dedx C CXX)
find_package(isokern 0.1 REQUIRED)

add_custom_command(OUTPUT dedx.hpp COMMAND isokern::program header dedx > dedx.hpp
                   DEPENDS isokern::program)

# The header needs no library.
add_executable(on_host main.cpp dedx.hpp)
target_include_directories(on_host PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_features(on_host PRIVATE cxx_std_17)
target_compile_options(on_host PRIVATE -ffp-contract=off)

# The vendors' compilers keep their memory to the end, which a sanitizer would report.
add_executable(compile compile.c)
target_compile_options(compile PRIVATE -fno-sanitize=all)
target_link_options(compile PRIVATE -fno-sanitize=all)
target_link_libraries(compile PRIVATE ${CMAKE_DL_LIBS})

enable_testing()
add_test(NAME on_host COMMAND on_host)

set(sources ${CMAKE_CURRENT_SOURCE_DIR}/track.cu ${CMAKE_CURRENT_BINARY_DIR}/dedx.hpp)
find_library(nvrtc NAMES nvrtc libnvrtc.so.13 libnvrtc.so.12 HINTS ENV LD_LIBRARY_PATH)
find_library(hiprtc NAMES hiprtc libhiprtc.so.6 HINTS $ENV{ROCM_PATH}/lib /opt/rocm/lib)
set(nvrtc_flags --gpu-architecture=sm_90 --fmad=false
    -Xnvvm=-Xopt -Xnvvm=-track-trip-count-more=0 -Xnvvm=-Xllc -Xnvvm=-enable-dot=0)
set(hiprtc_flags --offload-arch=gfx90a -ffp-contract=off -Xclang -target-feature -Xclang -dot7-insts
    -mllvm -disable-machine-cse -mllvm -amdgpu-sdwa-peephole=0 -mllvm -grow-region-complexity-budget=0
    -mllvm -amdgpu-opt-vgpr-liverange=0 -mllvm -amdgpu-codegenprepare-mul24=0
    -mllvm -amdgpu-prealloc-sgpr-spill-vgprs)
foreach(compiler nvrtc hiprtc)
  if(${compiler} OR DEFINED ENV{ISOKERN_NO_SKIPS})
    add_test(NAME ${compiler}
             COMMAND compile ${compiler} ${${compiler}} ${sources} -std=c++17 ${${compiler}_flags})
  else()
    message("SKIPPED: the header under ${compiler}: it is not installed")
  endif()
endforeach()
