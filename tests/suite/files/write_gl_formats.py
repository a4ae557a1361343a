"""Writes KTX files of random texels in OpenGL's formats, and what Mesa decodes each to.

The folder given gets the same cases.tsv and NAME.want.npy as from write_pictures.py.
"""

import ctypes
import os
import struct
import sys
from pathlib import Path

import numpy as np

folder = Path(sys.argv[1])
random = np.random.default_rng(2)
TEXTURE_2D, RGBA, FLOAT = 0x0DE1, 0x1908, 0x1406
RED, RG, RGB, BGR, BGRA = 0x1903, 0x8227, 0x1907, 0x80E0, 0x80E1
# Mesa truncates BC1 to BC5 to 8 bits, with 8-bit weights: two steps, or four where they are signed.
# ASTC allows two roundings of its last bit.
STEP = 1.01 / 255
# Packed channels open as the nearest 8 or 16-bit value.
HALF_STEP = 0.51 / 255
EXACT = 1e-7

os.environ |= {"EGL_PLATFORM": "surfaceless", "LIBGL_ALWAYS_SOFTWARE": "1"}
egl = ctypes.CDLL("libEGL.so.1")
egl.eglGetDisplay.restype = egl.eglCreateContext.restype = egl.eglGetProcAddress.restype = ctypes.c_void_p
display = ctypes.c_void_p(egl.eglGetDisplay(None))
assert egl.eglInitialize(display, None, None) and egl.eglBindAPI(0x30A2)
assert egl.eglMakeCurrent(
    display, None, None, ctypes.c_void_p(egl.eglCreateContext(display, None, None, None))
)


def gl(name, *arguments):
    return ctypes.CFUNCTYPE(ctypes.c_uint)(egl.eglGetProcAddress(b"gl" + name.encode()))(*arguments)


def write(name, header, size, data, loaded, tolerance, order="<"):
    """Saves the texture that was last uploaded. `header` runs from glType to glInternalFormat."""
    want = np.zeros((1, size[1], size[0], 4), "f4")
    gl("GetTexImage", TEXTURE_2D, 0, RGBA, FLOAT, ctypes.c_void_p(want.ctypes.data))
    assert gl("GetError") == 0, name
    words = struct.pack(f"{order}14I", 0x04030201, *header, 0, *size, 0, 0, 1, 1, 0, len(data))
    (folder / name).write_bytes(b"\xabKTX 11\xbb\r\n\x1a\n" + words + data)
    np.save(folder / f"{name}.want.npy", want)
    with open(folder / "cases.tsv", "a") as cases:
        print(name, loaded, tolerance, sep="\t", file=cases)


def without_hdr(block):
    """Gives every partition of an ASTC block one LDR endpoint mode. Mesa has no HDR decoder."""
    bits, mode = int.from_bytes(block, "little"), int(random.choice([0, 1, 4, 5, 6, 8, 9, 10, 12, 13]))
    bits = bits & ~(63 << 23) | mode << 25 if bits >> 11 & 3 else bits & ~(15 << 13) | mode << 13
    return bits.to_bytes(16, "little")


def compressed(internal, block, block_bytes, loaded, tolerance):
    blocks = (40, 30)
    size = (blocks[0] * block[0] - 1, blocks[1] * block[1] - 2)
    data = random.bytes(blocks[0] * blocks[1] * block_bytes)
    if internal >= 0x93B0:
        data = b"".join(without_hdr(data[start : start + 16]) for start in range(0, len(data), 16))
    gl("CompressedTexImage2D", TEXTURE_2D, 0, internal, *size, 0, len(data), data)
    write(f"{internal:x}.ktx", (0, 1, 0, internal), size, data, loaded, tolerance)


def plain(kind, dtype, values, format, internal, loaded, tolerance=EXACT):
    size, dtype = (7, 5), np.dtype(dtype)
    # Rows are padded to four bytes.
    row = -(-size[0] * values * dtype.itemsize // 4) * 4
    data = np.frombuffer(random.bytes(row * size[1]), dtype)
    gl("TexImage2D", TEXTURE_2D, 0, internal, *size, 0, format, kind, data.tobytes())
    for order in "<>":
        stored = data.astype(dtype.newbyteorder(order)).tobytes()
        header = (kind, dtype.itemsize, format, internal)
        write(f"{kind:x}-{format:x}-{ord(order)}.ktx", header, size, stored, loaded, tolerance, order)


for internal, block_bytes, loaded, tolerance in [
    (0x83F0, 8, "uchar3", 2 * STEP),
    (0x83F1, 8, "bc1", 2 * STEP),
    (0x83F2, 16, "bc2", 2 * STEP),
    (0x83F3, 16, "bc3", 2 * STEP),
    (0x8DBB, 8, "bc4", 2 * STEP),
    (0x8DBC, 8, "bc4_signed", 4 * STEP),
    (0x8DBD, 16, "bc5", 2 * STEP),
    (0x8DBE, 16, "bc5_signed", 4 * STEP),
    (0x8E8C, 16, "bc7", EXACT),
    (0x8E8E, 16, "bc6h_signed", EXACT),
    (0x8E8F, 16, "bc6h", EXACT),
    (0x9270, 8, "ushort", EXACT),
    (0x9271, 8, "short", EXACT),
    (0x9272, 16, "ushort2", EXACT),
    (0x9273, 16, "short2", EXACT),
    (0x9274, 8, "uchar3", EXACT),
    (0x9276, 8, "uchar4", EXACT),
    (0x9278, 16, "uchar4", EXACT),
]:
    compressed(internal, (4, 4), block_bytes, loaded, tolerance)
for internal, block in [
    (0x93B0, (4, 4)),
    (0x93B3, (6, 5)),
    (0x93B7, (8, 8)),
    (0x93B9, (10, 6)),
    (0x93BD, (12, 12)),
]:
    compressed(internal, block, 16, "uchar4", STEP)

for format, channels, internal in [(RED, 1, 0x822E), (RG, 2, 0x8230), (RGB, 3, 0x8815), (RGBA, 4, 0x8814)]:
    for kind, dtype, loaded in [
        (0x1400, "i1", "char"),
        (0x1401, "u1", "uchar"),
        (0x1402, "i2", "short"),
        (0x1403, "u2", "ushort"),
        (0x140B, "u2", "half"),
        (0x1406, "u4", "float"),
    ]:
        plain(kind, dtype, channels, format, internal, loaded + (str(channels) if channels > 1 else ""))
plain(0x1401, "u1", 3, BGR, 0x8815, "uchar3")
plain(0x1401, "u1", 4, BGRA, 0x8814, "uchar4")
for kind, dtype in [(0x8032, "u1"), (0x8362, "u1"), (0x8363, "u2"), (0x8364, "u2")]:
    plain(kind, dtype, 1, RGB, 0x8815, "uchar3", HALF_STEP)
for format in (RGBA, BGRA):
    for kind, dtype in [
        (0x8033, "u2"),
        (0x8034, "u2"),
        (0x8365, "u2"),
        (0x8366, "u2"),
        (0x8035, "u4"),
        (0x8367, "u4"),
    ]:
        plain(kind, dtype, 1, format, 0x8814, "uchar4", HALF_STEP)
    for kind in (0x8036, 0x8368):
        plain(kind, "u4", 1, format, 0x8814, "ushort4", HALF_STEP / 257)
plain(0x8C3B, "u4", 1, RGB, 0x8815, "half3")
plain(0x8C3E, "u4", 1, RGB, 0x8815, "half3")
