// The driver functions that Texelscope calls, and the standIn* functions through which tests look inside.
//
// STAND_IN_FAIL=FUNCTION:CODE, STAND_IN_DEVICES=COUNT and STAND_IN_VERSION=NUMBER set it up from outside.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "stand_in.h"

enum { TEXTURE_ALIGNMENT = 512, PITCH_ALIGNMENT = 32, MAX_SIDE = 32768, MAX_LAYERS = 2048, MAX_FUNCTIONS = 64 };
// Device addresses are host addresses with this added, so that the host cannot read through one.
static const CUdeviceptr DEVICE_OFFSET = 1ull << 60;

typedef enum { MEMORY, HOST_MEMORY, ARRAY, CHAIN, TEXTURE, MODULE, FUNCTION, EVENT } Kind;

// Everything that has a handle. The handle is its address, or for memory the address of `data`.
typedef struct Object {
    Kind kind;
    struct Object *next;
    // What it is part of and goes with, and what it reads and must not outlive.
    struct Object *parent, *source;
    void *allocation, *data;
    size_t size;
    Texture texture;
} Object;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static Object *objects;
static bool initialized;
static int retained, violations, context;
static _Thread_local bool current;
static CUresult sticky;
static char failing[64];
static int failure, calls_before_failure;
static struct { const char *name; int count; } calls[MAX_FUNCTIONS];
static CUDA_TEXTURE_DESC last_desc;
static CUDA_ARRAY3D_DESCRIPTOR last_array;
static Fetch last_fetch;

// Makes `function` answer `code` once, after `successes` more calls. A launch failure then sticks.
void standInFail(const char *function, int code, int successes) {
    snprintf(failing, sizeof failing, "%s", function);
    failure = code, calls_before_failure = successes;
}

int standInCalls(const char *function) {
    for (int index = 0; calls[index].name; index++)
        if (strcmp(calls[index].name, function) == 0) return calls[index].count;
    return 0;
}

int standInLive(void) {
    int count = retained;
    for (Object *object = objects; object; object = object->next) count += !object->parent;
    return count;
}

int standInViolations(void) { return violations; }
const CUDA_TEXTURE_DESC *standInLastDesc(void) { return &last_desc; }
const CUDA_ARRAY3D_DESCRIPTOR *standInLastArray(void) { return &last_array; }
const Fetch *standInLastFetch(void) { return &last_fetch; }

static int setting(const char *name, int usual) { return getenv(name) ? atoi(getenv(name)) : usual; }

__attribute__((constructor)) static void read_failure(void) {
    if (getenv("STAND_IN_FAIL")) sscanf(getenv("STAND_IN_FAIL"), "%63[^:]:%d", failing, &failure);
}

__attribute__((destructor)) static void report_leaks(void) {
    if (standInLive()) fprintf(stderr, "stand-in: %d handles leaked\n", standInLive());
}

static CUresult violation(const char *function, const char *rule) {
    fprintf(stderr, "stand-in: %s needs %s\n", function, rule);
    violations++;
    return CUDA_ERROR_INVALID_VALUE;
}

typedef enum { ANY_TIME, AFTER_INIT, IN_CONTEXT } When;

static CUresult enter(const char *function, When when) {
    pthread_mutex_lock(&mutex);
    int index = 0;
    while (calls[index].name && calls[index].name != function) index++;
    calls[index].name = function, calls[index].count++;
    if (when >= AFTER_INIT && !initialized) return violation(function, "cuInit first");
    if (when == IN_CONTEXT && !(current && retained)) return violation(function, "a current context");
    if (strcmp(failing, function) == 0 && calls_before_failure-- == 0) {
        if (failure == CUDA_ERROR_LAUNCH_FAILED) sticky = failure;
        return failure;
    }
    return when == IN_CONTEXT ? sticky : CUDA_SUCCESS;
}

static void leave(CUresult *unused) {
    (void)unused;
    pthread_mutex_unlock(&mutex);
}

#define ENTER(when)                                                            \
    __attribute__((cleanup(leave))) CUresult entered = enter(__func__, when);  \
    if (entered) return entered
#define REQUIRE(rule) \
    if (!(rule)) return violation(__func__, #rule)

static Object *create(Kind kind) {
    Object *object = calloc(1, sizeof *object);
    object->kind = kind, object->next = objects;
    return objects = object;
}

static Object *find(Kind kind, const void *handle) {
    for (Object *object = objects; object; object = object->next)
        if (object->kind == kind && (kind <= HOST_MEMORY ? object->data : object) == handle) return object;
    return NULL;
}

static void release(Object *gone) {
    for (Object **link = &objects; *link;) {
        Object *object = *link;
        if (object != gone && object->parent != gone) {
            link = &object->next;
            continue;
        }
        *link = object->next;
        free(object->allocation);
        if (object != gone) free(object);
    }
    free(gone);
}

static CUresult destroy(Kind kind, const void *handle) {
    Object *object = find(kind, handle);
    REQUIRE(object && !object->parent);
    for (Object *other = objects; other; other = other->next) REQUIRE(other->source != object);
    release(object);
    return CUDA_SUCCESS;
}

// Fresh memory holds rubbish, and is aligned to 256 bytes and no more, which is all that is promised.
static Object *allocate(Kind kind, size_t size) {
    Object *object = create(kind);
    object->allocation = memset(aligned_alloc(512, (size + 1023) / 512 * 512), 0xcd, size + 256);
    object->data = (char *)object->allocation + 256, object->size = size;
    return object;
}

static Object *memory_at(CUdeviceptr address, size_t size) {
    for (Object *object = objects; object; object = object->next) {
        CUdeviceptr start = (CUdeviceptr)object->data + DEVICE_OFFSET;
        if (object->kind == MEMORY && address >= start && address + size <= start + object->size) return object;
    }
    return NULL;
}

unsigned char *device_bytes(CUdeviceptr address, size_t size) {
    return memory_at(address, size) ? (unsigned char *)(address - DEVICE_OFFSET) : NULL;
}

bool fetch_texel(CUtexObject handle, const Fetch *fetch, uint32_t result[4]) {
    Object *object = find(TEXTURE, (void *)handle);
    last_fetch = *fetch;
    return object && read_nearest(&object->texture, fetch, result);
}

// Devices and contexts

CUresult cuInit(unsigned flags) {
    ENTER(ANY_TIME);
    REQUIRE(flags == 0);
    initialized = true;
    return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult code, const char **name) {
#define NAME(known) case known: *name = #known; return CUDA_SUCCESS;
    switch (code) {
        NAME(CUDA_ERROR_INVALID_VALUE)
        NAME(CUDA_ERROR_OUT_OF_MEMORY)
        NAME(CUDA_ERROR_LAUNCH_FAILED)
        NAME(CUDA_ERROR_SYSTEM_DRIVER_MISMATCH)
    default: *name = NULL; return CUDA_ERROR_INVALID_VALUE;
    }
}

CUresult cuDriverGetVersion(int *version) {
    ENTER(ANY_TIME);
    *version = setting("STAND_IN_VERSION", CUDA_VERSION);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count) {
    ENTER(AFTER_INIT);
    *count = setting("STAND_IN_DEVICES", 1);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
    ENTER(AFTER_INIT);
    REQUIRE(ordinal >= 0 && ordinal < setting("STAND_IN_DEVICES", 1));
    *device = ordinal;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
    ENTER(AFTER_INIT);
    snprintf(name, length, "Test stand-in %c (not a GPU)", 'A' + device);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetPCIBusId(char *id, int length, CUdevice device) {
    ENTER(AFTER_INIT);
    REQUIRE(length >= 13);
    snprintf(id, length, "0000:%02X:00.0", 0xA0 + device);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
    ENTER(AFTER_INIT);
    REQUIRE(device >= 0 && attribute > 0 && attribute < CU_DEVICE_ATTRIBUTE_MAX);
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: *value = 5; break;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: *value = 0; break;
    case CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT: *value = TEXTURE_ALIGNMENT; break;
    case CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT: *value = PITCH_ALIGNMENT; break;
    case CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH: *value = 1 << 27; break;
    case CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_LAYERS:
    case CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_LAYERED_LAYERS: *value = MAX_LAYERS; break;
    default: *value = MAX_SIDE;
    }
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *handle, CUdevice device) {
    ENTER(AFTER_INIT);
    REQUIRE(device >= 0);
    retained++, *handle = (CUcontext)&context;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
    ENTER(AFTER_INIT);
    REQUIRE(device >= 0 && retained > 0);
    retained--;
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext handle) {
    ENTER(AFTER_INIT);
    REQUIRE(!handle || (handle == (CUcontext)&context && retained));
    current = handle;
    return CUDA_SUCCESS;
}

// Memory

CUresult cuMemAlloc(CUdeviceptr *address, size_t size) {
    ENTER(IN_CONTEXT);
    REQUIRE(size > 0);
    *address = (CUdeviceptr)allocate(MEMORY, size)->data + DEVICE_OFFSET;
    return CUDA_SUCCESS;
}

CUresult cuMemAllocHost(void **address, size_t size) {
    ENTER(IN_CONTEXT);
    REQUIRE(size > 0);
    *address = allocate(HOST_MEMORY, size)->data;
    return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t size) {
    ENTER(IN_CONTEXT);
    REQUIRE(device_bytes(to, size));
    memcpy(device_bytes(to, size), from, size);
    return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t size) {
    ENTER(IN_CONTEXT);
    REQUIRE(device_bytes(from, size));
    REQUIRE(!find(HOST_MEMORY, to) || size <= find(HOST_MEMORY, to)->size);
    memcpy(to, device_bytes(from, size), size);
    return CUDA_SUCCESS;
}

// Only what Texelscope does: from the host, to the start of an array or of device memory.
CUresult cuMemcpy3D(const CUDA_MEMCPY3D *copy) {
    ENTER(IN_CONTEXT);
    REQUIRE(copy->srcMemoryType == CU_MEMORYTYPE_HOST && copy->srcHost);
    REQUIRE(!copy->srcLOD && !copy->dstLOD && !copy->reserved0 && !copy->reserved1);
    REQUIRE(!(copy->srcXInBytes | copy->srcY | copy->srcZ | copy->dstXInBytes | copy->dstY | copy->dstZ));
    REQUIRE(copy->WidthInBytes && copy->Height && copy->Depth);
    REQUIRE(copy->srcPitch >= copy->WidthInBytes && (copy->srcHeight >= copy->Height || (!copy->srcHeight && copy->Depth == 1)));
    size_t pitch = copy->dstPitch, rows = copy->dstHeight;
    unsigned char *to;
    if (copy->dstMemoryType == CU_MEMORYTYPE_ARRAY) {
        REQUIRE(find(ARRAY, copy->dstArray));
        const Image *image = find(ARRAY, copy->dstArray)->texture.images;
        REQUIRE(copy->WidthInBytes % element_bytes(image->desc.Format, image->desc.NumChannels) == 0);
        REQUIRE(copy->Depth <= slice_count(&image->desc));
        to = image->bytes, pitch = image->pitch, rows = row_count(&image->desc);
    } else {
        REQUIRE(copy->dstMemoryType == CU_MEMORYTYPE_DEVICE);
        REQUIRE(to = device_bytes(copy->dstDevice, pitch * rows * copy->Depth));
    }
    REQUIRE(copy->WidthInBytes <= pitch && copy->Height <= rows);
    for (size_t slice = 0; slice < copy->Depth; slice++)
        for (size_t row = 0; row < copy->Height; row++)
            memcpy(to + (slice * rows + row) * pitch,
                   (const char *)copy->srcHost + (slice * copy->srcHeight + row) * copy->srcPitch, copy->WidthInBytes);
    return CUDA_SUCCESS;
}

// Arrays and texture objects

static CUresult check_array(const CUDA_ARRAY3D_DESCRIPTOR *desc) {
    bool layered = desc->Flags & CUDA_ARRAY3D_LAYERED, cube = desc->Flags & CUDA_ARRAY3D_CUBEMAP;
    last_array = *desc;
    REQUIRE(element_bytes(desc->Format, desc->NumChannels));
    REQUIRE(!(desc->Flags & ~(CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP | CUDA_ARRAY3D_TEXTURE_GATHER)));
    REQUIRE(desc->Width > 0 && desc->Width <= MAX_SIDE && desc->Height <= MAX_SIDE);
    REQUIRE(layered ? desc->Depth > 0 && desc->Depth <= MAX_LAYERS : desc->Depth <= MAX_SIDE);
    REQUIRE(layered || desc->Height || !desc->Depth);
    REQUIRE(!cube || (desc->Width == desc->Height && (layered ? desc->Depth % 6 == 0 : desc->Depth == 6)));
    REQUIRE(!(desc->Flags & CUDA_ARRAY3D_TEXTURE_GATHER) || (desc->Height && !desc->Depth));
    return CUDA_SUCCESS;
}

static size_t halve(size_t side, unsigned level) { return side >> level ? side >> level : side > 0; }

static Object *create_level(CUDA_ARRAY3D_DESCRIPTOR desc, unsigned level) {
    desc.Width = halve(desc.Width, level), desc.Height = halve(desc.Height, level);
    if (!(desc.Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP))) desc.Depth = halve(desc.Depth, level);
    Object *array = allocate(ARRAY, row_bytes(&desc) * row_count(&desc) * slice_count(&desc));
    array->texture.levels = 1, array->texture.images[0] = (Image){desc, row_bytes(&desc), array->data};
    return array;
}

CUresult cuArray3DCreate(CUarray *handle, const CUDA_ARRAY3D_DESCRIPTOR *desc) {
    ENTER(IN_CONTEXT);
    if (check_array(desc)) return CUDA_ERROR_INVALID_VALUE;
    *handle = (CUarray)create_level(*desc, 0);
    return CUDA_SUCCESS;
}

CUresult cuMipmappedArrayCreate(CUmipmappedArray *handle, const CUDA_ARRAY3D_DESCRIPTOR *desc, unsigned levels) {
    ENTER(IN_CONTEXT);
    if (check_array(desc)) return CUDA_ERROR_INVALID_VALUE;
    Object *chain = create(CHAIN);
    for (unsigned level = 0; level == 0 || (level < levels && (desc->Width | desc->Height | desc->Depth) >> level); level++) {
        Object *array = create_level(*desc, level);
        array->parent = chain;
        chain->texture.images[chain->texture.levels++] = array->texture.images[0];
    }
    *handle = (CUmipmappedArray)chain;
    return CUDA_SUCCESS;
}

CUresult cuMipmappedArrayGetLevel(CUarray *handle, CUmipmappedArray chain_handle, unsigned level) {
    ENTER(IN_CONTEXT);
    Object *chain = find(CHAIN, chain_handle), *array = objects;
    REQUIRE(chain && level < chain->texture.levels);
    while (array->data != chain->texture.images[level].bytes) array = array->next;
    *handle = (CUarray)array;
    return CUDA_SUCCESS;
}

static bool zero_between(const void *start, const void *end) {
    for (const char *byte = start; byte < (const char *)end; byte++)
        if (*byte) return false;
    return true;
}

CUresult cuTexObjectCreate(CUtexObject *handle, const CUDA_RESOURCE_DESC *resource, const CUDA_TEXTURE_DESC *desc,
                           const CUDA_RESOURCE_VIEW_DESC *view) {
    ENTER(IN_CONTEXT);
    const unsigned known_flags = CU_TRSF_READ_AS_INTEGER | CU_TRSF_NORMALIZED_COORDINATES | CU_TRSF_SRGB |
                                 CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION | CU_TRSF_SEAMLESS_CUBEMAP;
    last_desc = *desc;
    REQUIRE(!view && resource->flags == 0 && zero_between(&resource->res.pitch2D + 1, &resource->res + 1));
    REQUIRE(!(desc->flags & ~known_flags) && zero_between(desc->reserved, desc + 1));
    REQUIRE((desc->addressMode[0] | desc->addressMode[1] | desc->addressMode[2]) <= CU_TR_ADDRESS_MODE_BORDER);
    REQUIRE((desc->filterMode | desc->mipmapFilterMode) <= CU_TR_FILTER_MODE_LINEAR);

    Object *source;
    Texture texture = {.levels = 1};
    Image *image = texture.images;
    if (resource->resType <= CU_RESOURCE_TYPE_MIPMAPPED_ARRAY) {
        REQUIRE(source = find(resource->resType == CU_RESOURCE_TYPE_ARRAY ? ARRAY : CHAIN, resource->res.array.hArray));
        texture = source->texture;
    } else {
        // The two kinds of memory begin with the same three fields.
        CUdeviceptr address = resource->res.linear.devPtr;
        image->desc.Format = resource->res.linear.format, image->desc.NumChannels = resource->res.linear.numChannels;
        size_t texel = element_bytes(image->desc.Format, image->desc.NumChannels);
        REQUIRE(texel && image->desc.Format <= CU_AD_FORMAT_FLOAT && address % TEXTURE_ALIGNMENT == 0);
        if (resource->resType == CU_RESOURCE_TYPE_LINEAR) {
            image->pitch = resource->res.linear.sizeInBytes, image->desc.Width = image->pitch / texel;
        } else {
            image->desc.Width = resource->res.pitch2D.width, image->desc.Height = resource->res.pitch2D.height;
            image->pitch = resource->res.pitch2D.pitchInBytes;
            REQUIRE(resource->resType == CU_RESOURCE_TYPE_PITCH2D && image->desc.Height > 0);
            REQUIRE(image->pitch % PITCH_ALIGNMENT == 0 && image->desc.Width <= MAX_SIDE);
        }
        REQUIRE(image->desc.Width > 0 && image->pitch >= row_bytes(&image->desc));
        REQUIRE(source = memory_at(address, image->pitch * row_count(&image->desc)));
        image->bytes = device_bytes(address, 1);
    }
    CUarray_format format = image->desc.Format;
    bool srgb_blocks = format == CU_AD_FORMAT_BC1_UNORM_SRGB || format == CU_AD_FORMAT_BC2_UNORM_SRGB ||
                       format == CU_AD_FORMAT_BC3_UNORM_SRGB || format == CU_AD_FORMAT_BC7_UNORM_SRGB;
    REQUIRE(!srgb_blocks || desc->flags & CU_TRSF_SRGB);
    REQUIRE(!(desc->flags & CU_TRSF_SEAMLESS_CUBEMAP) || image->desc.Flags & CUDA_ARRAY3D_CUBEMAP);
    Object *object = create(TEXTURE);
    texture.resource = resource->resType, texture.desc = *desc;
    object->texture = texture, object->source = source;
    *handle = (CUtexObject)object;
    return CUDA_SUCCESS;
}

// Kernels and events

CUresult cuModuleLoadData(CUmodule *handle, const void *image) {
    ENTER(IN_CONTEXT);
    REQUIRE(strstr(image, ".version") && strstr(image, ".target"));
    Object *module = create(MODULE);
    module->allocation = strdup(image), *handle = (CUmodule)module;
    return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *handle, CUmodule module_handle, const char *name) {
    ENTER(IN_CONTEXT);
    Object *module = find(MODULE, module_handle);
    REQUIRE(module);
    const char *place = strstr(module->allocation, name);
    Object *function = objects;
    while (function && !(function->parent == module && function->data == place)) function = function->next;
    if (!function) {
        Kernel *kernel = parse_kernel(module->allocation, name);
        REQUIRE(kernel);
        function = create(FUNCTION);
        function->parent = module, function->allocation = kernel, function->data = (void *)place;
    }
    *handle = (CUfunction)function;
    return CUDA_SUCCESS;
}

// As on a GPU, a kernel's fault shows only in later calls.
CUresult cuLaunchKernel(CUfunction handle, unsigned blocks, unsigned blocks_y, unsigned blocks_z, unsigned threads,
                        unsigned threads_y, unsigned threads_z, unsigned shared_bytes, CUstream stream,
                        void **parameters, void **extra) {
    ENTER(IN_CONTEXT);
    Object *function = find(FUNCTION, handle);
    REQUIRE(function && parameters && !extra && !stream && !shared_bytes);
    REQUIRE(blocks > 0 && blocks <= INT32_MAX && threads > 0 && threads <= 1024);
    REQUIRE(blocks_y == 1 && blocks_z == 1 && threads_y == 1 && threads_z == 1);
    for (unsigned block = 0; block < blocks && !sticky; block++)
        for (unsigned thread = 0; thread < threads; thread++)
            if (!run_thread(function->allocation, parameters, block, threads, thread)) sticky = CUDA_ERROR_ILLEGAL_ADDRESS;
    return CUDA_SUCCESS;
}

enum { NOT_RECORDED, RECORDED, REACHED };

CUresult cuEventCreate(CUevent *handle, unsigned flags) {
    ENTER(IN_CONTEXT);
    REQUIRE(!(flags & CU_EVENT_DISABLE_TIMING));
    *handle = (CUevent)create(EVENT);
    return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent handle, CUstream stream) {
    ENTER(IN_CONTEXT);
    REQUIRE(find(EVENT, handle) && !stream);
    find(EVENT, handle)->size = RECORDED;
    return CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent handle) {
    ENTER(IN_CONTEXT);
    REQUIRE(find(EVENT, handle) && find(EVENT, handle)->size != NOT_RECORDED);
    find(EVENT, handle)->size = REACHED;
    return CUDA_SUCCESS;
}

// Every launch takes one millisecond.
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
    ENTER(IN_CONTEXT);
    REQUIRE(start != end && find(EVENT, start) && find(EVENT, start)->size != NOT_RECORDED);
    REQUIRE(find(EVENT, end) && find(EVENT, end)->size == REACHED);
    *milliseconds = 1;
    return CUDA_SUCCESS;
}

#define DESTRUCTOR(function, Handle, kind, offset)                   \
    CUresult function(Handle handle) {                               \
        ENTER(IN_CONTEXT);                                           \
        return destroy(kind, (void *)((uintptr_t)handle - offset));  \
    }
DESTRUCTOR(cuMemFree, CUdeviceptr, MEMORY, DEVICE_OFFSET)
DESTRUCTOR(cuMemFreeHost, void *, HOST_MEMORY, 0)
DESTRUCTOR(cuArrayDestroy, CUarray, ARRAY, 0)
DESTRUCTOR(cuMipmappedArrayDestroy, CUmipmappedArray, CHAIN, 0)
DESTRUCTOR(cuTexObjectDestroy, CUtexObject, TEXTURE, 0)
DESTRUCTOR(cuModuleUnload, CUmodule, MODULE, 0)
DESTRUCTOR(cuEventDestroy, CUevent, EVENT, 0)
