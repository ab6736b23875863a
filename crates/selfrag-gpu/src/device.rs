use std::{
    cell::RefCell,
    rc::Rc,
    sync::{Arc, OnceLock},
};

use selfrag_core::{Error, Result};

use crate::{pool::Pool, recorder::Recorder};

/// A GPU, or a program that stands in for one.
pub struct Adapter(wgpu::Adapter);

impl Adapter {
    /// The fastest adapter on offer.
    pub async fn find() -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = instance.request_adapter(&options).await;
        adapter.map(Self).map_err(|_| Error::Backend("WebGPU offers no adapter.".into()))
    }

    /// It runs on the CPU, far more slowly than our own kernels do.
    pub fn is_software(&self) -> bool {
        self.0.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// Its name, which a browser may leave empty.
    pub fn name(&self) -> String {
        self.0.get_info().name
    }

    /// Opens the device and compiles the kernels.
    pub async fn open(&self) -> Result<Gpu> {
        let opened = self.0.request_device(&wgpu::DeviceDescriptor::default()).await;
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
        Ok(Gpu(Rc::new(Shared {
            recorder: Recorder::new(&device, &queue, buffers.exact(16)).into(),
            staging: Pool::new(&device, wgpu::BufferUsages::MAP_READ),
            buffers,
            device,
            queue,
            failure,
        })))
    }
}

/// An open device. Its clones share it.
#[derive(Clone)]
pub struct Gpu(pub(crate) Rc<Shared>);

pub(crate) struct Shared {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub recorder: RefCell<Recorder>,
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
