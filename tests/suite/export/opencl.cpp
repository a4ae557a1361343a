// Runs OpenCL exports on the first device. Their kernels are all in all.cl.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "harness.h"

static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_int error;

static void run(Case& test, cl_mem image)
{
    // A device need not have every format. The test knows which cases must leave results.
    if (error == CL_IMAGE_FORMAT_NOT_SUPPORTED || error == CL_INVALID_OPERATION) return;
    require(image, test.name, "no image: error " + std::to_string(error));
    cl_mem queries = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, test.queries.size(), test.queries.data(), &error);
    cl_mem results = clCreateBuffer(context, CL_MEM_WRITE_ONLY, 16 * test.count, nullptr, &error);
    cl_kernel kernel = clCreateKernel(program, test.name.c_str(), &error);
    const cl_mem arguments[] = {image, queries, results};
    for (int i = 0; i < 3; ++i) clSetKernelArg(kernel, i, sizeof(cl_mem), &arguments[i]);
    const size_t group = 1;
    error = clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &test.count, &group, 0, nullptr, nullptr);
    require(error == CL_SUCCESS, test.name, "no launch: error " + std::to_string(error));
    clEnqueueReadBuffer(queue, results, CL_TRUE, 0, 16 * test.count, test.results.data(), 0, nullptr, nullptr);
    test.save();
}

#include "cases.h"

int main()
{
    cl_platform_id platform;
    cl_device_id device;
    require(clGetPlatformIDs(1, &platform, nullptr) == CL_SUCCESS, "OpenCL", "no platform");
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &error);
    queue = clCreateCommandQueue(context, device, 0, &error);
    std::string source = read_file("all.cl");
    const char* text = source.c_str();
    program = clCreateProgramWithSource(context, 1, &text, nullptr, &error);
    error = clBuildProgram(program, 1, &device, "-cl-std=CL1.2", nullptr, nullptr);
    static char log[1 << 20];
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, nullptr);
    require(error == CL_SUCCESS, "all.cl", log);
    run_cases();
}
