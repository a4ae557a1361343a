// Sizes of formats, and a texture unit that only ever reads the nearest texel.
#include <math.h>
#include <string.h>

#include "stand_in.h"

bool is_block(CUarray_format format) {
    return format >= CU_AD_FORMAT_BC1_UNORM && format <= CU_AD_FORMAT_BC7_UNORM_SRGB;
}

// The plain format that holds the same bytes. A UNORM or SNORM format also fixes its channels.
static CUarray_format plain_format(CUarray_format format, unsigned channels) {
#define FAMILY(name, plain)                                         \
    case CU_AD_FORMAT_##name##X1: return channels == 1 ? plain : 0; \
    case CU_AD_FORMAT_##name##X2: return channels == 2 ? plain : 0; \
    case CU_AD_FORMAT_##name##X4: return channels == 4 ? plain : 0;
    switch (format) {
        FAMILY(UNORM_INT8, CU_AD_FORMAT_UNSIGNED_INT8)
        FAMILY(UNORM_INT16, CU_AD_FORMAT_UNSIGNED_INT16)
        FAMILY(SNORM_INT8, CU_AD_FORMAT_SIGNED_INT8)
        FAMILY(SNORM_INT16, CU_AD_FORMAT_SIGNED_INT16)
    default: return format;
    }
}

size_t element_bytes(CUarray_format format, unsigned channels) {
    unsigned lanes = channels == 1 || channels == 2 || channels == 4 ? channels : 0;
    switch (plain_format(format, channels)) {
    case CU_AD_FORMAT_UNSIGNED_INT8:
    case CU_AD_FORMAT_SIGNED_INT8: return lanes;
    case CU_AD_FORMAT_UNSIGNED_INT16:
    case CU_AD_FORMAT_SIGNED_INT16:
    case CU_AD_FORMAT_HALF: return 2 * lanes;
    case CU_AD_FORMAT_UNSIGNED_INT32:
    case CU_AD_FORMAT_SIGNED_INT32:
    case CU_AD_FORMAT_FLOAT: return 4 * lanes;
    case CU_AD_FORMAT_BC1_UNORM:
    case CU_AD_FORMAT_BC1_UNORM_SRGB: return channels == 4 ? 8 : 0;
    case CU_AD_FORMAT_BC4_UNORM:
    case CU_AD_FORMAT_BC4_SNORM: return channels == 1 ? 8 : 0;
    case CU_AD_FORMAT_BC5_UNORM:
    case CU_AD_FORMAT_BC5_SNORM: return channels == 2 ? 16 : 0;
    case CU_AD_FORMAT_BC6H_UF16:
    case CU_AD_FORMAT_BC6H_SF16: return channels == 3 ? 16 : 0;
    default: return is_block(format) && channels == 4 ? 16 : 0;
    }
}

static size_t elements(CUarray_format format, size_t texels) {
    return is_block(format) ? (texels + 3) / 4 : texels;
}

size_t row_bytes(const CUDA_ARRAY3D_DESCRIPTOR *desc) {
    return elements(desc->Format, desc->Width) * element_bytes(desc->Format, desc->NumChannels);
}

size_t row_count(const CUDA_ARRAY3D_DESCRIPTOR *desc) {
    return desc->Height ? elements(desc->Format, desc->Height) : 1;
}

size_t slice_count(const CUDA_ARRAY3D_DESCRIPTOR *desc) { return desc->Depth ? desc->Depth : 1; }

// The name that PTX has for the array's geometry, between its dots.
static const char *geometry(const CUDA_ARRAY3D_DESCRIPTOR *desc) {
    bool layered = desc->Flags & CUDA_ARRAY3D_LAYERED;
    if (desc->Flags & CUDA_ARRAY3D_CUBEMAP) return layered ? ".acube." : ".cube.";
    return layered ? ".a2d." : desc->Depth ? ".3d." : desc->Height ? ".2d." : ".1d.";
}

static uint32_t bits(float value) {
    uint32_t word;
    memcpy(&word, &value, sizeof word);
    return word;
}

static float from_half(uint16_t half) {
    int exponent = half >> 10 & 31, fraction = half & 1023;
    float size = exponent == 31 ? (fraction ? NAN : INFINITY)
                 : exponent     ? ldexpf(1024 + fraction, exponent - 25)
                                : ldexpf(fraction, -24);
    return half >> 15 ? -size : size;
}

static uint32_t read_lane(CUarray_format format, const void *texel, unsigned lane, bool as_integer) {
#define INTEGER(type, most)                                                         \
    {                                                                               \
        type value = ((const type *)texel)[lane];                                   \
        return as_integer ? (uint32_t)value : bits(fmaxf(value / (float)most, -1)); \
    }
    switch (format) {
    case CU_AD_FORMAT_UNSIGNED_INT8: INTEGER(uint8_t, UINT8_MAX)
    case CU_AD_FORMAT_SIGNED_INT8: INTEGER(int8_t, INT8_MAX)
    case CU_AD_FORMAT_UNSIGNED_INT16: INTEGER(uint16_t, UINT16_MAX)
    case CU_AD_FORMAT_SIGNED_INT16: INTEGER(int16_t, INT16_MAX)
    case CU_AD_FORMAT_HALF: return bits(from_half(((const uint16_t *)texel)[lane]));
    default: return ((const uint32_t *)texel)[lane];
    }
}

static size_t clamp(double value, size_t count) { return fmin(fmax(floor(value), 0), count - 1); }

// Turns a direction into a place on a face, and returns the face.
static size_t cube_face(float place[3]) {
    float x = place[0], y = place[1], z = place[2];
    int axis = fabsf(z) >= fmaxf(fabsf(x), fabsf(y)) ? 2 : fabsf(y) >= fabsf(x);
    size_t face = 2 * axis + (place[axis] < 0);
    float major = fabsf(place[axis]), on_face[6][2] = {{-z, -y}, {z, -y}, {x, z}, {x, -z}, {x, -y}, {-x, -y}};
    for (int side = 0; side < 2; side++) place[side] = (on_face[face][side] / major + 1) / 2;
    return face;
}

// Every address mode clamps, gradients choose level 0, and a compressed texel reads as its block's words.
bool read_nearest(const Texture *texture, const Fetch *fetch, uint32_t result[4]) {
    const Image *image = &texture->images[clamp(fetch->level + 0.5, texture->levels)];
    const CUDA_ARRAY3D_DESCRIPTOR *desc = &image->desc;
    bool linear = texture->resource == CU_RESOURCE_TYPE_LINEAR;
    bool by_index = strcmp(strrchr(fetch->instruction, '.'), ".s32") == 0;
    bool gather_allowed =
        desc->Flags & CUDA_ARRAY3D_TEXTURE_GATHER || texture->resource == CU_RESOURCE_TYPE_PITCH2D;
    if (!strstr(fetch->instruction, geometry(desc)) || by_index != linear) return false;
    if (strncmp(fetch->instruction, "tld4", 4) == 0 && !gather_allowed) return false;

    memset(result, 0, 4 * sizeof *result);
    float place[3] = {fetch->position[0], fetch->position[1], fetch->position[2]};
    if (linear && (place[0] < 0 || place[0] >= desc->Width)) return true;
    bool cube = desc->Flags & CUDA_ARRAY3D_CUBEMAP;
    size_t faces = cube ? 6 : 1, face = cube ? cube_face(place) : 0;
    size_t size[3] = {desc->Width, desc->Height ? desc->Height : 1, slice_count(desc)}, at[3];
    bool normalized = cube || (!linear && texture->desc.flags & CU_TRSF_NORMALIZED_COORDINATES);
    for (int axis = 0; axis < 3; axis++)
        at[axis] = clamp(place[axis] * (normalized ? size[axis] : 1), size[axis]);
    if (cube || desc->Flags & CUDA_ARRAY3D_LAYERED)
        at[2] = faces * clamp((uint32_t)fetch->layer, size[2] / faces) + face;

    size_t step = is_block(desc->Format) ? 4 : 1, bytes = element_bytes(desc->Format, desc->NumChannels);
    const unsigned char *texel =
        image->bytes + (at[2] * row_count(desc) + at[1] / step) * image->pitch + at[0] / step * bytes;
    if (is_block(desc->Format)) return memcpy(result, texel, bytes);
    for (unsigned lane = 0; lane < desc->NumChannels; lane++) {
        bool as_integer = texture->desc.flags & CU_TRSF_READ_AS_INTEGER;
        result[lane] = read_lane(plain_format(desc->Format, desc->NumChannels), texel, lane, as_integer);
    }
    return true;
}
