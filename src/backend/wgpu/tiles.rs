//! Queries on the device, and running a shader over them one tile at a time.

use std::time::{Duration, Instant};

use wgpu::{BufferUsages as Usage, Features};

use super::gpu::Gpu;
use super::shader::WORKGROUP_SIZE;
use crate::{Result, Task};

/// Bytes in one query's results.
const RESULT_BYTES: usize = 16;

/// The most queries in a tile. A software rasterizer gets small tiles, so that it can be cancelled
/// soon. Even the large ones fit the 128 MiB binding and 65535 workgroups that every adapter allows.
fn tile_limit(gpu: &Gpu) -> usize {
    if gpu.is_cpu { 1 << 18 } else { 1 << 21 }
}

/// Queries in tiles of one length, each holding one whole column after another.
pub(super) struct Tiles {
    pub buffers: Vec<wgpu::Buffer>,
    /// Queries per tile, in whole workgroups. The last tile ends in zeros.
    pub length: usize,
    pub count: usize,
}

impl Tiles {
    pub fn upload(gpu: &Gpu, values: &[f32], columns: usize, task: &Task) -> Result<Self> {
        let count = values.len() / columns;
        let length = count.div_ceil(count.div_ceil(tile_limit(gpu))).next_multiple_of(WORKGROUP_SIZE);
        let tile = |first: usize| {
            task.check()?;
            let buffer = gpu.buffer(4 * length * columns, Usage::STORAGE | Usage::COPY_DST);
            for (index, column) in values.chunks(count).enumerate() {
                let part = bytemuck::cast_slice(&column[first..count.min(first + length)]);
                gpu.queue.write_buffer(&buffer, (4 * length * index) as u64, part);
            }
            gpu.finish(None)?;
            Ok(buffer)
        };
        let buffers = gpu.guarded(|| (0..count).step_by(length).map(tile).collect())?;
        Ok(Self { buffers, length, count })
    }
}

/// A compiled shader with its texture, samplers and settings.
pub(super) struct Program {
    pub pipeline: wgpu::ComputePipeline,
    pub texture_group: wgpu::BindGroup,
    pub settings: wgpu::Buffer,
}

/// The buffers that one running fetch writes to. They are reused from call to call.
pub(super) struct Scratch {
    results: wgpu::Buffer,
    /// A mappable copy of the results, where they cannot be mapped themselves.
    readback: Option<wgpu::Buffer>,
    clock: Option<Clock>,
}

struct Clock {
    timestamps: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readback: wgpu::Buffer,
}

impl Scratch {
    pub fn new(gpu: &Gpu) -> Self {
        let bytes = tile_limit(gpu) * RESULT_BYTES;
        let features = gpu.device.features();
        let mappable = |bytes| gpu.buffer(bytes, Usage::MAP_READ | Usage::COPY_DST);
        let direct = features.contains(Features::MAPPABLE_PRIMARY_BUFFERS);
        let timestamps = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
        Self {
            results: gpu
                .buffer(bytes, Usage::STORAGE | if direct { Usage::MAP_READ } else { Usage::COPY_SRC }),
            readback: (!direct).then(|| mappable(bytes)),
            clock: features.contains(Features::TIMESTAMP_QUERY).then(|| Clock {
                timestamps: gpu.device.create_query_set(&timestamps),
                resolved: gpu.buffer(16, Usage::QUERY_RESOLVE | Usage::COPY_SRC),
                readback: mappable(16),
            }),
        }
    }

    /// Samples one tile, and returns how long that took by the device's clock, or else by the host's.
    pub fn run(
        &self,
        gpu: &Gpu,
        program: &Program,
        tile: &wgpu::Buffer,
        results: &mut [[u32; 4]],
    ) -> Result<Duration> {
        let buffers = [&program.settings, tile, &self.results];
        let group = bind_group(gpu, &program.pipeline, 1, buffers.map(wgpu::Buffer::as_entire_binding));
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut dispatch = |queries: usize, timestamp_writes| {
            let mut pass =
                encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
            pass.set_pipeline(&program.pipeline);
            pass.set_bind_group(0, &program.texture_group, &[]);
            pass.set_bind_group(1, &group, &[]);
            pass.dispatch_workgroups(queries.div_ceil(WORKGROUP_SIZE) as u32, 1, 1);
        };
        // lavapipe compiles for a sampler when it first runs with it, which must not be timed.
        dispatch(1, None);
        dispatch(
            results.len(),
            self.clock.as_ref().map(|clock| wgpu::ComputePassTimestampWrites {
                query_set: &clock.timestamps,
                beginning_of_pass_write_index: Some(0),
                end_of_pass_write_index: Some(1),
            }),
        );
        if let Some(clock) = &self.clock {
            encoder.resolve_query_set(&clock.timestamps, 0..2, &clock.resolved, 0);
            encoder.copy_buffer_to_buffer(&clock.resolved, 0, &clock.readback, 0, None);
        }
        if let Some(readback) = &self.readback {
            encoder.copy_buffer_to_buffer(&self.results, 0, readback, 0, size_of_val(results) as u64);
        }
        let started = Instant::now();
        gpu.finish(Some(encoder.finish()))?;
        let by_host = started.elapsed();

        gpu.read(self.readback.as_ref().unwrap_or(&self.results), bytemuck::cast_slice_mut(results))?;
        let mut ticks = [0u64; 2];
        if let Some(clock) = &self.clock {
            gpu.read(&clock.readback, bytemuck::cast_slice_mut(&mut ticks))?;
        }
        let nanoseconds =
            ticks[1].saturating_sub(ticks[0]) as f64 * f64::from(gpu.queue.get_timestamp_period());
        Ok(if nanoseconds > 0.0 { Duration::from_nanos(nanoseconds as u64) } else { by_host })
    }
}

/// Binds `resources` in order, from binding 0.
pub(super) fn bind_group<'a>(
    gpu: &Gpu,
    pipeline: &wgpu::ComputePipeline,
    group: u32,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    let layout = &pipeline.get_bind_group_layout(group);
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}
