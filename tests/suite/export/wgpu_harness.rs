// Runs wgpu exports. run.rs compiles this as a program of its own, with `run_cases` appended.

use wgpu::util::{BufferInitDescriptor, DeviceExt};

struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
}

fn read(name: &str, extension: &str) -> Vec<u8> {
    std::fs::read(format!("{name}.{extension}")).unwrap()
}

/// A device with only the features that an export asks for.
fn open(adapter: &wgpu::Adapter, required_features: wgpu::Features) -> Gpu {
    let descriptor = wgpu::DeviceDescriptor { required_features, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    Gpu { device, queue }
}

fn run(
    Gpu { device, queue }: &Gpu,
    name: &str,
    shader: &str,
    view: wgpu::TextureView,
    samplers: &[wgpu::Sampler],
) {
    let source = shader.to_owned() + &String::from_utf8(read(name, "main")).unwrap();
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some(name),
        source: wgpu::ShaderSource::Wgsl(source.into()),
    });
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(name),
        layout: None,
        module: &module,
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let buffer = |contents: &[u8], usage| {
        device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    };
    let rows = read(name, "queries");
    let zeros = vec![0; rows.len() / 3];
    let queries = buffer(&rows, wgpu::BufferUsages::STORAGE);
    let results = buffer(&zeros, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC);
    let readback = buffer(&zeros, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
    let texture = [wgpu::BindingResource::TextureView(&view)]
        .into_iter()
        .chain(samplers.iter().map(wgpu::BindingResource::Sampler));

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    for (group, resources) in
        (0..).zip([texture.collect(), vec![queries.as_entire_binding(), results.as_entire_binding()]])
    {
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        let layout = &pipeline.get_bind_group_layout(group);
        pass.set_bind_group(
            group,
            &device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries }),
            &[],
        );
    }
    pass.dispatch_workgroups(zeros.len() as u32 / 16, 1, 1);
    drop(pass);
    encoder.copy_buffer_to_buffer(&results, 0, &readback, 0, None);
    queue.submit([encoder.finish()]);
    readback.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    std::fs::write(format!("{name}.results"), &*readback.get_mapped_range(..).unwrap()).unwrap();
}

fn main() {
    let instance = wgpu::Instance::default();
    run_cases(&pollster::block_on(instance.request_adapter(&Default::default())).unwrap());
}
