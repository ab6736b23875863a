use half::f16;

/// GGUF's Q8_0: 32 weights that share a scale.
#[derive(Debug, Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Block {
    scale: [u8; 2],
    /// Each weight over the scale.
    pub values: [i8; Block::LEN],
}

impl Block {
    /// The weights in one block.
    pub const LEN: usize = 32;

    pub(crate) fn even(weight: f32) -> Self {
        Self { scale: f16::from_f32(weight / 127.0).to_le_bytes(), values: [127; Self::LEN] }
    }

    pub(crate) fn random(random: &mut fastrand::Rng, largest: f32) -> Self {
        let scale = f16::from_f32(largest / 127.0 * (0.5 + random.f32() / 2.0)).to_le_bytes();
        Self { scale, values: std::array::from_fn(|_| random.i8(-127..=127)) }
    }

    /// What each value is multiplied by.
    pub fn scale(&self) -> f32 {
        f16::from_le_bytes(self.scale).to_f32()
    }

    /// The weights themselves.
    pub fn weights(&self) -> [f32; Self::LEN] {
        let scale = self.scale();
        self.values.map(|value| f32::from(value) * scale)
    }
}

/// A matrix as a GGUF file holds it: one row for each output.
#[derive(Debug, Clone, Copy)]
pub struct Quantized<'a> {
    /// The weights in a row.
    pub width: usize,
    /// The rows, end to end.
    pub blocks: &'a [Block],
}

impl<'a> Quantized<'a> {
    /// How many rows it has.
    pub fn rows(&self) -> usize {
        self.blocks.len() / (self.width / Block::LEN)
    }

    /// The blocks of one row.
    pub fn row(&self, index: usize) -> &'a [Block] {
        let len = self.width / Block::LEN;
        &self.blocks[index * len..][..len]
    }
}

/// Embeddings stay on the host: a pass needs only a few of their rows.
pub(crate) struct Table {
    pub width: usize,
    pub bytes: Vec<u8>,
}

impl Table {
    pub fn row(&self, index: usize) -> impl Iterator<Item = f32> {
        let table = Quantized { width: self.width, blocks: bytemuck::cast_slice(&self.bytes) };
        table.row(index).iter().flat_map(Block::weights)
    }
}
