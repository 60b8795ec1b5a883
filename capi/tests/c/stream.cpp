// On the host's OpenCL queue and memory, with kernels from a bundle.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <unistd.h>

#include "kernels.hpp"

int main() {
  cl_platform_id platform;
  cl_device_id hardware;
  EXPECT(clGetPlatformIDs(1, &platform, nullptr) == CL_SUCCESS);
  EXPECT(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &hardware, nullptr) == CL_SUCCESS);
  const cl_context context = clCreateContext(nullptr, 1, &hardware, nullptr, nullptr, nullptr);
  const cl_command_queue first = clCreateCommandQueue(context, hardware, 0, nullptr);
  const cl_command_queue second = clCreateCommandQueue(context, hardware, 0, nullptr);
  Floats values{1, 2, 3};
  const cl_mem memory = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 12, values.data(), nullptr);

  isokern_device_options options{};
  options.bundle = "small.bundle";
  THROWS(BUNDLE, "small.bundle", isokern::Device::on_stream("opencl", first, small_kernels(), options));
  isokern::write_bundle(small_kernels(), {"opencl:0"}, options.bundle);
  {
    const auto device = isokern::Device::on_stream("opencl", first, small_kernels(), options);
    device.preload();
    const auto sibling = device.with_stream(second);
    THROWS(ARGUMENT, "too short", sibling.borrow<float>(memory, 4));

    // The kernel is behind the host's event, so the alarm would ring if the launch waited for it.
    const auto borrowed = sibling.borrow<float>(memory, 3);
    const cl_event gate = clCreateUserEvent(context, nullptr);
    EXPECT(clEnqueueBarrierWithWaitList(second, 1, &gate, nullptr) == CL_SUCCESS);
    alarm(120);
    sibling.launch("scale", 3, borrowed, 2.0f);
    alarm(0);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clEnqueueReadBuffer(second, memory, CL_TRUE, 0, 12, values.data(), 0, nullptr, nullptr);
    EXPECT(values == Floats{2, 4, 6});
    sibling.finish();
    clReleaseEvent(gate);

    THROWS(BUNDLE, "it lacks this kernel",
           isokern::Device::on_stream("opencl", first, test_kernels(), options).preload());
    const auto compiling = isokern::Device::on_stream("opencl", first, test_kernels());
    launch_each_kind(compiling, compiling);
  }
  clReleaseMemObject(memory);
  clReleaseCommandQueue(first);
  clReleaseCommandQueue(second);
  clReleaseContext(context);
}
