use selfrag_cpu::{Kernels, Scalar, Simd};
use selfrag_gpu::{Adapter, Features};
use selfrag_model::{self as model, conformance};
use wasm_bindgen::prelude::*;

use crate::{
    convert::Outcome,
    either::{Either, On},
    host::now,
};

#[wasm_bindgen]
pub struct Device {
    pub(crate) backend: Either,
}

#[wasm_bindgen]
impl Device {
    pub fn cpu(kernels: Kernels) -> Self {
        Self { backend: On::Cpu(Simd::new(kernels)) }
    }

    pub async fn gpu(with_features: bool) -> Outcome<Self> {
        let adapter = Adapter::find().await?;
        let features = if with_features { adapter.features } else { Features::default() };
        Ok(Self { backend: On::Gpu(adapter.open(features).await?) })
    }

    /// Compares every kernel with its scalar twin.
    pub async fn check(&self, seed: u32) -> Outcome<()> {
        for variant in self.backend.variants() {
            conformance::check(&variant, &Scalar, seed.into()).await?;
        }
        Ok(())
    }

    /// Takes one of a GPU's ways of multiplying, if it has so many. `tune` finds the CPU's.
    #[wasm_bindgen(js_name = useVariant)]
    pub fn use_variant(&mut self, index: usize) -> bool {
        let On::Gpu(gpu) = &mut self.backend else { return false };
        let variant = gpu.variants().nth(index);
        variant.map(|variant| *gpu = variant).is_some()
    }

    pub fn tune(&self) {
        if let On::Cpu(simd) = &self.backend {
            simd.tune(now);
        }
    }

    pub fn trial(&self, rows: usize) -> Trial {
        Trial(model::Trial::new(&self.backend, rows))
    }
}

#[wasm_bindgen]
pub struct Trial(model::Trial<Either>);

#[wasm_bindgen]
impl Trial {
    pub async fn run(&self, device: &Device, rows: usize, products: usize) -> Outcome<()> {
        Ok(self.0.run(&device.backend, rows, products).await?)
    }
}
