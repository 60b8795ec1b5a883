// For the bits that Rust gives, compile without contraction or fast math:
//   GCC, Clang, hipcc   -ffp-contract=off
//   nvcc, NVRTC         --fmad=false
// why_bits_differ() tells whether a build does.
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
#define ISOKERN_FUNCTION static inline ISOKERN_METHOD
