// One kernel per fetch function and result type, named like tex2DLod_f32. They only fetch.
// After a change, run scripts/build_ptx.py.

// One query's arguments, which lie in columns `stride` floats apart.
struct Query {
    const float *first;
    unsigned stride;

    __device__ float operator[](int column) const { return first[(size_t)column * stride]; }
    __device__ int whole(int column) const { return __float2int_rd((*this)[column]); }
    __device__ float2 two(int column) const { return make_float2((*this)[column], (*this)[column + 1]); }
    __device__ float4 three(int column) const {
        return make_float4((*this)[column], (*this)[column + 1], (*this)[column + 2], 0.0f);
    }
};

// Threads past the end repeat the last query, so that no lane sits out a fetch: the compiler builds
// gradient fetches on volumes and cubes from several, shared between neighbouring lanes.
#define KERNEL(function, suffix, Result, ...)                                                      \
    extern "C" __global__ void function##_##suffix(cudaTextureObject_t texture,                    \
                                                   const float *columns, unsigned stride,          \
                                                   unsigned count, Result *results) {              \
        unsigned index = blockIdx.x * blockDim.x + threadIdx.x;                                    \
        Query q = {columns + min(index, count - 1), stride};                                       \
        Result result = function<Result>(texture, __VA_ARGS__);                                    \
        if (index < count) results[index] = result;                                                \
    }

#define KERNELS(function, ...)                 \
    KERNEL(function, f32, float4, __VA_ARGS__) \
    KERNEL(function, i32, int4, __VA_ARGS__)   \
    KERNEL(function, u32, uint4, __VA_ARGS__)

KERNELS(tex1Dfetch, q.whole(0))

KERNELS(tex1D, q[0])
KERNELS(tex1DLod, q[0], q[1])
KERNELS(tex1DGrad, q[0], q[1], q[2])

KERNELS(tex2D, q[0], q[1])
KERNELS(tex2DLod, q[0], q[1], q[2])
KERNELS(tex2DGrad, q[0], q[1], q.two(2), q.two(4))
KERNELS(tex2Dgather, q[0], q[1], min(max(q.whole(2), 0), 3))

KERNELS(tex3D, q[0], q[1], q[2])
KERNELS(tex3DLod, q[0], q[1], q[2], q[3])
KERNELS(tex3DGrad, q[0], q[1], q[2], q.three(3), q.three(6))

KERNELS(tex2DLayered, q[0], q[1], q.whole(2))
KERNELS(tex2DLayeredLod, q[0], q[1], q.whole(2), q[3])
KERNELS(tex2DLayeredGrad, q[0], q[1], q.whole(2), q.two(3), q.two(5))

KERNELS(texCubemap, q[0], q[1], q[2])
KERNELS(texCubemapLod, q[0], q[1], q[2], q[3])
KERNELS(texCubemapGrad, q[0], q[1], q[2], q.three(3), q.three(6))

KERNELS(texCubemapLayered, q[0], q[1], q[2], q.whole(3))
KERNELS(texCubemapLayeredLod, q[0], q[1], q[2], q.whole(3), q[4])
KERNELS(texCubemapLayeredGrad, q[0], q[1], q[2], q.whole(3), q.three(4), q.three(7))
