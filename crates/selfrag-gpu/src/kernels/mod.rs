//! Every kernel has the same bindings: its parameters, up to four inputs, and its output.

pub(crate) const INPUTS: usize = 4;
pub(crate) const PARAMETER_BYTES: u64 = 32;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Kernel {
    Matmul,
    Matvec,
    Norm,
    Attention,
    Gelu,
    Select,
}

/// In the order of [`Kernel`].
const SOURCES: [&str; 6] = [
    concat!(include_str!("product.wgsl"), include_str!("matmul.wgsl")),
    concat!(include_str!("product.wgsl"), include_str!("matvec.wgsl")),
    concat!(include_str!("reduce.wgsl"), include_str!("norm.wgsl")),
    concat!(include_str!("reduce.wgsl"), include_str!("attention.wgsl")),
    include_str!("gelu.wgsl"),
    concat!(include_str!("reduce.wgsl"), include_str!("select.wgsl")),
];

pub(crate) fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let entries: [_; INPUTS + 2] = std::array::from_fn(|binding| {
        let ty = match binding {
            0 => wgpu::BufferBindingType::Uniform,
            _ => wgpu::BufferBindingType::Storage { read_only: binding <= INPUTS },
        };
        let has_dynamic_offset = binding == 0;
        wgpu::BindGroupLayoutEntry {
            binding: binding as u32,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None },
            count: None,
        }
    });
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    })
}

pub(crate) fn compile(
    device: &wgpu::Device,
    bindings: &wgpu::BindGroupLayout,
) -> Vec<wgpu::ComputePipeline> {
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(bindings)],
        ..Default::default()
    });
    let compile = |source: &str| {
        let source = wgpu::ShaderSource::Wgsl(source.into());
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&layout),
            module: &device
                .create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        })
    };
    SOURCES.map(compile).into()
}
