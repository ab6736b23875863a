//! Every kernel has the same bindings: its parameters, its inputs, and its outputs.

/// The most that one dispatch multiplies by. With an input, a gain and an output for each, they
/// take the eight storage buffers that every device allows.
pub(crate) const MATRICES: usize = 3;
pub(crate) const INPUTS: usize = 2 + MATRICES;
pub(crate) const PARAMETER_BYTES: u64 = 80;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Kernel {
    Matvec,
    Matmul,
    LookUp,
    Norm,
    Attention,
    TiledAttention,
    Gelu,
    Select,
    /// Last, since a device may lack it.
    PackedMatmul,
}

/// A kernel, ready to run.
pub(crate) struct Compiled {
    pub pipeline: wgpu::ComputePipeline,
    pub bindings: wgpu::BindGroupLayout,
    pub outputs: usize,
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
        let (product, tile) = (include_str!("product.wgsl"), include_str!("tile.wgsl"));
        let (heads, activation) = (include_str!("heads.wgsl"), include_str!("activation.wgsl"));
        let mut sources = vec![
            [product, activation, include_str!("matvec.wgsl")].concat(),
            [tiled, product, tile, include_str!("matmul.wgsl")].concat(),
            [product, include_str!("look_up.wgsl")].concat(),
            [&reduce, include_str!("norm.wgsl")].concat(),
            [&reduce, heads, include_str!("attention.wgsl")].concat(),
            [heads, include_str!("tiled_attention.wgsl")].concat(),
            [activation, include_str!("gelu.wgsl")].concat(),
            [&reduce, include_str!("select.wgsl")].concat(),
        ];
        sources.extend(
            self.packed_dot.then(|| [product, tile, include_str!("packed_matmul.wgsl")].concat()),
        );
        sources
    }
}

fn bindings(device: &wgpu::Device, outputs: usize) -> wgpu::BindGroupLayout {
    let entries = (0..=INPUTS + outputs).map(|binding| {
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
        entries: &entries.collect::<Vec<_>>(),
    })
}

/// In the order of [`Kernel`].
pub(crate) fn compile(device: &wgpu::Device, features: Features) -> Vec<Compiled> {
    let compile = |(kernel, source): (usize, String)| {
        // A spare output that all had would make independent products wait for each other.
        let outputs = if kernel == Kernel::Matvec as usize { MATRICES } else { 1 };
        let bindings = bindings(device, outputs);
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&bindings)],
            ..Default::default()
        });
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&layout),
            module: &device
                .create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        Compiled { pipeline, bindings, outputs }
    };
    features.sources().into_iter().enumerate().map(compile).collect()
}
