// HIP's NVIDIA platform is a header of static functions over CUDA. This exports them, as libamdhip64 does its
// own.
#include <cuda.h>
#include <cuda_fp16.h>
#include <cuda_profiler_api.h>
#include <cuda_runtime_api.h>

#include <cstdio>
#include <cstring>

// What CUDA 13 removed or changed, and the plugin does not use.
#undef cuCtxCreate
#define cuCtxCreate(...) CUDA_ERROR_NOT_SUPPORTED
#define cudaMemAdvise(...) cudaErrorNotSupported
#define cudaMemPrefetchAsync(...) cudaErrorNotSupported
#define cudaLaunchCooperativeKernelMultiDevice(...) cudaErrorNotSupported
#define cudaDevAttrCooperativeMultiDeviceLaunch cudaDevAttrCooperativeLaunch
#define cudaBindTexture(...) cudaErrorNotSupported
#define cudaBindTexture2D(...) cudaErrorNotSupported
#define cudaGetTextureAlignmentOffset(...) cudaErrorNotSupported

struct DevicePropertiesOfCuda12 : cudaDeviceProp {
    int clockRate = 0;
    int memoryClockRate = 0;
    int computeMode = 0;
    int cooperativeMultiDeviceLaunch = 0;
    int kernelExecTimeoutEnabled = 0;
};
#define cudaDeviceProp DevicePropertiesOfCuda12

#define static __attribute__((visibility("default")))
#include <hip/hip_runtime_api.h>
#undef static
