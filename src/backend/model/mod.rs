//! NVIDIA's texture unit on the CPU.
