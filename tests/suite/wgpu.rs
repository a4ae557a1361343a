//! Tests of wgpu.
