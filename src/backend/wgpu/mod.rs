//! A real wgpu sampler.
