//! Gathers dispatches, and submits them as one compute pass.

use std::{collections::HashMap, num::NonZeroU64};

use crate::{
    kernels::{self, Compiled, Features, INPUTS, Kernel, MATRICES, PARAMETER_BYTES},
    pool::{Buffer, Pool},
};

/// WebGPU's default alignment for a uniform's offset.
const SLOT_BYTES: usize = 256;
/// More than the steps of `large` between two read-backs take.
const MAX_DISPATCHES: usize = 1024;
const MAX_BIND_GROUPS: usize = 16_384;

pub(crate) struct Dispatch<'a> {
    pub kernel: Kernel,
    /// The fields of the kernel's `Parameters`, in order.
    pub parameters: &'a [usize],
    pub inputs: &'a [Option<&'a Buffer>],
    pub outputs: &'a [&'a Buffer],
    pub workgroups: [usize; 2],
}

pub(crate) struct Recorder {
    device: wgpu::Device,
    queue: wgpu::Queue,
    kernels: Vec<Compiled>,
    /// What each binding holds when its kernel has no use for it. Outputs may not share one.
    spares: [Buffer; INPUTS + MATRICES],
    uniforms: wgpu::Buffer,
    parameters: Vec<u8>,
    bind_groups: HashMap<(Kernel, [u32; INPUTS + MATRICES]), wgpu::BindGroup>,
    pending: Vec<(Kernel, wgpu::BindGroup, [usize; 2])>,
    pub bind_groups_made: usize,
    pub dispatches: usize,
    pub submits: usize,
}

impl Recorder {
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        features: Features,
        buffers: &Pool,
    ) -> Self {
        Self {
            kernels: kernels::compile(device, features),
            uniforms: device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: (MAX_DISPATCHES * SLOT_BYTES) as u64,
                usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            }),
            device: device.clone(),
            queue: queue.clone(),
            spares: std::array::from_fn(|_| buffers.exact(16)),
            parameters: Vec::new(),
            bind_groups: HashMap::new(),
            pending: Vec::new(),
            bind_groups_made: 0,
            dispatches: 0,
            submits: 0,
        }
    }

    pub fn record(
        &mut self,
        Dispatch { kernel, parameters, inputs, outputs, workgroups }: Dispatch,
    ) {
        if self.pending.len() == MAX_DISPATCHES {
            self.flush();
        }
        if self.bind_groups.len() == MAX_BIND_GROUPS {
            self.bind_groups.clear();
        }
        let mut buffers = self.spares.each_ref();
        for (slot, input) in buffers.iter_mut().zip(inputs) {
            *slot = input.unwrap_or(slot);
        }
        buffers[INPUTS..][..outputs.len()].copy_from_slice(outputs);
        let Compiled { bindings, outputs, .. } = &self.kernels[kernel as usize];
        let key = (kernel, buffers.map(|it| it.id));
        let bind_group = self.bind_groups.entry(key).or_insert_with(|| {
            self.bind_groups_made += 1;
            let size = NonZeroU64::new(PARAMETER_BYTES);
            let slot = wgpu::BufferBinding { buffer: &self.uniforms, offset: 0, size };
            let resources = buffers[..INPUTS + outputs].iter().map(|it| it.raw.as_entire_binding());
            let resources = [wgpu::BindingResource::Buffer(slot)].into_iter().chain(resources);
            let entries = (0..).zip(resources);
            let entries =
                entries.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
            self.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: bindings,
                entries: &entries.collect::<Vec<_>>(),
            })
        });
        self.pending.push((kernel, bind_group.clone(), workgroups));
        self.dispatches += 1;
        self.parameters.extend(parameters.iter().flat_map(|&it| (it as u32).to_le_bytes()));
        self.parameters.resize(self.pending.len() * SLOT_BYTES, 0);
    }

    pub fn flush(&mut self) {
        if !self.pending.is_empty() {
            self.submit(|_| ());
        }
    }

    /// Submits what is pending, followed by whatever `then` encodes.
    pub fn submit(&mut self, then: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for (slot, (kernel, bind_group, [x, y])) in self.pending.drain(..).enumerate() {
            pass.set_pipeline(&self.kernels[kernel as usize].pipeline);
            pass.set_bind_group(0, &bind_group, &[(slot * SLOT_BYTES) as u32]);
            pass.dispatch_workgroups(x as u32, y as u32, 1);
        }
        drop(pass);
        then(&mut encoder);
        self.queue.write_buffer(&self.uniforms, 0, &self.parameters);
        self.parameters.clear();
        self.submits += 1;
        self.queue.submit([encoder.finish()]);
    }
}
