//! Buffers are used again, and with them the bind groups that name them.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    rc::Rc,
};

/// By size and id. Taking the lowest id gives each pass the buffers that the last one had.
type Free = Rc<RefCell<BTreeMap<(u64, u32), wgpu::Buffer>>>;

pub(crate) struct Pool {
    device: wgpu::Device,
    usage: wgpu::BufferUsages,
    free: Free,
    made: Cell<u32>,
    bytes: Cell<usize>,
}

/// Memory on the device, which goes back to its pool when dropped.
pub struct Buffer {
    pub(crate) id: u32,
    pub(crate) raw: wgpu::Buffer,
    free: Free,
}

impl Pool {
    pub fn new(device: &wgpu::Device, usage: wgpu::BufferUsages) -> Self {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        Self {
            device: device.clone(),
            usage,
            free: Free::default(),
            made: 0.into(),
            bytes: 0.into(),
        }
    }

    pub fn at_least(&self, bytes: usize) -> Buffer {
        let size = bytes.next_power_of_two().max(16) as u64;
        let mut free = self.free.borrow_mut();
        let key = free.range((size, 0)..(size + 1, 0)).next().map(|(&key, _)| key);
        match key.and_then(|key| free.remove_entry(&key)) {
            Some(((_, id), raw)) => Buffer { id, raw, free: Rc::clone(&self.free) },
            None => self.exact(size as usize),
        }
    }

    pub fn made(&self) -> usize {
        self.made.get() as usize
    }

    pub fn bytes(&self) -> usize {
        self.bytes.get()
    }

    pub fn exact(&self, bytes: usize) -> Buffer {
        self.bytes.update(|sum| sum.saturating_add(bytes));
        let raw = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: bytes as u64,
            usage: self.usage,
            mapped_at_creation: false,
        });
        Buffer { id: self.made.replace(self.made.get() + 1), raw, free: Rc::clone(&self.free) }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.free.borrow_mut().insert((self.raw.size(), self.id), self.raw.clone());
    }
}
