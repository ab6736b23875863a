use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    sync::{Arc, OnceLock},
};

use selfrag_core::{Error, Result};

use crate::{Features, kernels::Kernel, pool::Pool, recorder::Recorder};

/// A GPU, or a program that stands in for one.
pub struct Adapter {
    raw: wgpu::Adapter,
    /// What it offers.
    pub features: Features,
}

impl Adapter {
    /// The fastest adapter on offer.
    pub async fn find() -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = instance.request_adapter(&options).await;
        let raw = adapter.map_err(|_| Error::Backend("WebGPU offers no adapter.".into()))?;
        Ok(Self { features: Features::offered(&instance, &raw), raw })
    }

    /// It runs on the CPU, far more slowly than our own kernels do.
    pub fn is_software(&self) -> bool {
        self.raw.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// Its name, which a browser may leave empty.
    pub fn name(&self) -> String {
        self.raw.get_info().name
    }

    /// Opens the device and compiles the kernels for `features`.
    pub async fn open(&self, features: Features) -> Result<Gpu> {
        let required_features = features.required();
        let opened = self
            .raw
            .request_device(&wgpu::DeviceDescriptor { required_features, ..Default::default() })
            .await;
        let (device, queue) = opened.map_err(failed)?;
        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (Arc::clone(&failure), Arc::clone(&failure));
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.get_or_init(|| error.to_string());
        }));
        device.set_device_lost_callback(move |_, cause| {
            on_loss.get_or_init(|| format!("the device was lost ({cause})"));
        });
        let storage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
        let buffers = Pool::new(&device, storage);
        let shared = Rc::new(Shared {
            recorder: Recorder::new(&device, &queue, features, &buffers).into(),
            reads: Cell::default(),
            features,
            staging: Pool::new(&device, wgpu::BufferUsages::MAP_READ),
            buffers,
            device,
            queue,
            failure,
        });
        Ok(Gpu { shared, matmul: Kernel::Matmul })
    }
}

/// An open device. Its clones share it.
#[derive(Clone)]
pub struct Gpu {
    pub(crate) shared: Rc<Shared>,
    /// The kernel for many rows.
    pub(crate) matmul: Kernel,
}

/// What a device has been asked for since it was opened.
#[derive(Debug, Clone, Copy)]
#[allow(missing_docs)]
pub struct Work {
    pub buffers: usize,
    pub bytes: usize,
    pub bind_groups: usize,
    pub dispatches: usize,
    pub submits: usize,
    pub reads: usize,
}

impl Gpu {
    /// This device with each way in which it can multiply. Every browser offers a packed dot
    /// product, but only some GPUs have an instruction for it, so only a timing tells the faster.
    pub fn variants(&self) -> impl Iterator<Item = Self> {
        let packed = self.shared.features.packed_dot.then_some(Kernel::PackedMatmul);
        [Kernel::Matmul].into_iter().chain(packed).map(|matmul| Self { matmul, ..self.clone() })
    }

    /// Counts what costs time outside the kernels.
    pub fn work(&self) -> Work {
        let Shared { recorder, buffers, staging, reads, .. } = &*self.shared;
        let Recorder { bind_groups_made: bind_groups, dispatches, submits, .. } =
            *recorder.borrow();
        let (buffers, bytes) = (buffers.made() + staging.made(), buffers.bytes() + staging.bytes());
        Work { buffers, bytes, bind_groups, dispatches, submits, reads: reads.get() }
    }
}

pub(crate) struct Shared {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub features: Features,
    pub recorder: RefCell<Recorder>,
    pub reads: Cell<usize>,
    pub buffers: Pool,
    pub staging: Pool,
    /// The first error. WebGPU goes on after one, and gives zeros.
    pub failure: Arc<OnceLock<String>>,
}

impl Drop for Shared {
    fn drop(&mut self) {
        // A browser would otherwise hold the weights until its next collection.
        self.device.destroy();
    }
}

pub(crate) fn failed(cause: impl std::fmt::Display) -> Error {
    Error::Backend(format!("WebGPU failed: {cause}."))
}
