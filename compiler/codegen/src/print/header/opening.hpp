// For the bits that Rust gives, compile without fast math, and with these flags:
//   GCC, Clang      -ffp-contract=off
//   hipcc, hiprtc   -ffp-contract=off -mllvm -disable-machine-cse -mllvm -amdgpu-sdwa-peephole=0
//                   -mllvm -grow-region-complexity-budget=0 -mllvm -amdgpu-opt-vgpr-liverange=0
//                   -Xclang -target-feature -Xclang -dot7-insts -mllvm -amdgpu-codegenprepare-mul24=0
//                   -mllvm -amdgpu-prealloc-sgpr-spill-vgprs
//   nvcc            --fmad=false -Xcicc=--Xopt,-track-trip-count-more=0,--Xllc,-enable-dot=0
//   NVRTC           --fmad=false -Xnvvm=-Xopt -Xnvvm=-track-trip-count-more=0 -Xnvvm=-Xllc -Xnvvm=-enable-dot=0
// why_bits_differ() tells whether a build's arithmetic is right.
#pragma once

#if !defined(__CUDACC_RTC__) && !defined(__HIPCC_RTC__)
#pragma GCC system_header
#include <math.h>
#include <stdio.h>
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
#endif

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define ISOKERN_ON_DEVICE
#endif
#if defined(__CUDACC__) || defined(__HIP__)
#define ISOKERN_METHOD __host__ __device__
#else
#define ISOKERN_METHOD
#endif
// Not shared between files, which may be compiled with other flags.
#if defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__)
// AMD's compiler can lose the frame of a function that is called there.
#define ISOKERN_FUNCTION static inline __attribute__((always_inline)) ISOKERN_METHOD
#define ISOKERN_OUTLINED ISOKERN_FUNCTION
#else
#define ISOKERN_FUNCTION static inline ISOKERN_METHOD
#define ISOKERN_OUTLINED static __attribute__((noinline)) ISOKERN_METHOD
#endif
#if defined(__AMDGCN__) && defined(__HIP_DEVICE_COMPILE__)
#define ISOKERN_ON_AMD
#define ISOKERN_PER_LANE(...) detail::rs_per_lane(__VA_ARGS__)
#else
#define ISOKERN_PER_LANE(...) (__VA_ARGS__)
#endif
