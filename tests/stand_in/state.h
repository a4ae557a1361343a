// The stand-in's bookkeeping, and the checks with which each driver function begins.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "stand_in.h"

enum { TEXTURE_ALIGNMENT = 512, PITCH_ALIGNMENT = 32, MAX_SIDE = 32768, MAX_LAYERS = 2048 };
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

typedef enum { ANY_TIME, AFTER_INIT, IN_CONTEXT } When;

extern Object *objects;
extern bool initialized;
extern int retained;
extern _Thread_local bool current;
extern CUresult sticky;
extern CUDA_TEXTURE_DESC last_desc;
extern CUDA_ARRAY3D_DESCRIPTOR last_array;

int setting(const char *name, int usual);
CUresult violation(const char *function, const char *rule);
CUresult enter(const char *function, When when);
void leave(CUresult *unused);
Object *create(Kind kind);
Object *allocate(Kind kind, size_t size);
Object *find(Kind kind, const void *handle);
Object *memory_at(CUdeviceptr address, size_t size);
CUresult destroy(Kind kind, const void *handle);

#define ENTER(when)                                                           \
    __attribute__((cleanup(leave))) CUresult entered = enter(__func__, when); \
    if (entered) return entered
#define REQUIRE(rule) \
    if (!(rule)) return violation(__func__, #rule)
