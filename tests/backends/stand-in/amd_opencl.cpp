// Preloaded, it makes every OpenCL device claim to be one of AMD's, of the type TYPE.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

extern "C" cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void* value,
                                  size_t* needed) {
    auto real = reinterpret_cast<decltype(&clGetDeviceInfo)>(dlsym(RTLD_NEXT, "clGetDeviceInfo"));
    const cl_int status = real(device, name, size, value, needed);
    if (status != CL_SUCCESS || !value) return status;
    if (name == CL_DEVICE_TYPE) *static_cast<cl_device_type*>(value) = TYPE;
    if (name == CL_DEVICE_VENDOR_ID) *static_cast<cl_uint*>(value) = 0x1002;
    return status;
}
