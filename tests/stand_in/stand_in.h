// A stand-in for libcuda, for tests alone. It holds callers to the rules that cuda.h documents, runs the
// real PTX in a small interpreter, and reads the nearest texel. It says nothing about what a GPU returns.
#pragma once

#include <cuda.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MAX_LEVELS 18

// One level of an array, or linear or pitched memory seen as one.
typedef struct {
    CUDA_ARRAY3D_DESCRIPTOR desc;
    size_t pitch;
    unsigned char *bytes;
} Image;

typedef struct {
    CUresourcetype resource;
    CUDA_TEXTURE_DESC desc;
    unsigned levels;
    Image images[MAX_LEVELS];
} Texture;

// The operands of one tex or tld4 instruction.
typedef struct {
    char instruction[40];
    int32_t layer;
    float position[3], level, dx[3], dy[3];
} Fetch;

typedef struct Kernel Kernel;

// formats.c
bool is_block(CUarray_format format);
// Bytes in a texel or a block, or 0 if the format cannot have this many channels.
size_t element_bytes(CUarray_format format, unsigned channels);
size_t row_bytes(const CUDA_ARRAY3D_DESCRIPTOR *desc);
size_t row_count(const CUDA_ARRAY3D_DESCRIPTOR *desc);
size_t slice_count(const CUDA_ARRAY3D_DESCRIPTOR *desc);
// False if the instruction does not suit the texture.
bool read_nearest(const Texture *texture, const Fetch *fetch, uint32_t result[4]);

// ptx.c
Kernel *parse_kernel(const char *ptx, const char *name);
// False on a bad address, handle or instruction.
bool run_thread(const Kernel *kernel, void **parameters, unsigned block, unsigned threads, unsigned thread);

// state.c
// The host's view of device memory, or NULL unless all of it lies in one allocation.
unsigned char *device_bytes(CUdeviceptr address, size_t size);
bool fetch_texel(CUtexObject object, const Fetch *fetch, uint32_t result[4]);
