//! Every kernel has the same bindings: its parameters, up to four inputs, and its output.

pub(crate) const INPUTS: usize = 4;
pub(crate) const PARAMETER_BYTES: u64 = 32;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Kernel {
    Matmul,
    Matvec,
    LookUp,
    Norm,
    Attention,
    Gelu,
    Select,
    /// Last, since a device may lack it.
    PackedMatmul,
}

/// What the kernels use if it is there. The default is none of it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Features {
    /// Halves a tile of weights. Activations stay f32, since T5's overflow f16.
    pub f16: bool,
    /// Shortens sums and maxima over a workgroup.
    pub subgroups: bool,
    /// Multiplies four pairs of bytes at once.
    pub packed_dot: bool,
}

impl Features {
    pub(crate) fn offered(instance: &wgpu::Instance, adapter: &wgpu::Adapter) -> Self {
        let packed_dot = wgpu::WgslLanguageFeatures::Packed4x8IntegerDotProduct;
        Self {
            f16: adapter.features().contains(wgpu::Features::SHADER_F16),
            subgroups: adapter.features().contains(wgpu::Features::SUBGROUP),
            packed_dot: instance.wgsl_language_features().contains(packed_dot),
        }
    }

    pub(crate) fn required(self) -> wgpu::Features {
        let mut required = wgpu::Features::empty();
        required.set(wgpu::Features::SHADER_F16, self.f16);
        required.set(wgpu::Features::SUBGROUP, self.subgroups);
        required
    }

    /// In the order of [`Kernel`].
    fn sources(self) -> Vec<String> {
        // Browsers need this directive, and naga refuses it.
        let subgroups = if cfg!(target_arch = "wasm32") { "enable subgroups;\n" } else { "" };
        let reduce = match self.subgroups {
            true => [subgroups, include_str!("reduce_subgroups.wgsl")].concat(),
            false => include_str!("reduce.wgsl").into(),
        };
        let tiled =
            if self.f16 { "enable f16; alias Tiled = vec4h;" } else { "alias Tiled = vec4f;" };
        let product = include_str!("product.wgsl");
        let mut sources = vec![
            [tiled, product, include_str!("matmul.wgsl")].concat(),
            [product, include_str!("matvec.wgsl")].concat(),
            [product, include_str!("look_up.wgsl")].concat(),
            [&reduce, include_str!("norm.wgsl")].concat(),
            [&reduce, include_str!("attention.wgsl")].concat(),
            include_str!("gelu.wgsl").into(),
            [&reduce, include_str!("select.wgsl")].concat(),
        ];
        sources.extend(
            self.packed_dot.then(|| [product, include_str!("packed_matmul.wgsl")].concat()),
        );
        sources
    }
}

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
    features: Features,
) -> Vec<wgpu::ComputePipeline> {
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(bindings)],
        ..Default::default()
    });
    let compile = |source: String| {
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
    features.sources().into_iter().map(compile).collect()
}
