//! Quantized weights on the device, at the width that they have in the file.

use bytemuck::cast_slice;
use selfrag_model::{Block, Blocks, Quantized};

use crate::{Gpu, pool::Buffer};

/// Four neighbouring columns are stored together, so that one load of the input serves them all.
const QUAD: usize = 4;
/// A matrix is laid out this many columns at a time, so that it is never in memory twice.
const COPIED_COLUMNS: usize = 1024;

/// Each block of a quad is its four scales, and then the blocks' words: the first of each, the
/// second of each, and so on. A scale is 127 times the file's, since WGSL unpacks bytes to ±1.
pub struct Matrix {
    pub(crate) blocks: Buffer,
    pub(crate) bits: usize,
    pub(crate) width: usize,
    pub(crate) columns: usize,
}

impl Matrix {
    pub(crate) fn new(gpu: &Gpu, Quantized { width, blocks }: Quantized<'_>) -> Self {
        match blocks {
            Blocks::Eight(blocks) => {
                Self::of(gpu, width, 8, blocks, |it| (it.scale(), cast_slice(&it.values)))
            }
            Blocks::Four(blocks) => Self::of(gpu, width, 4, blocks, |it| (it.scale(), &it.pairs)),
        }
    }

    fn of<B>(
        gpu: &Gpu,
        width: usize,
        bits: usize,
        blocks: &[B],
        parts: impl Fn(&B) -> (f32, &[u8]),
    ) -> Self {
        let (row_len, block_bytes) = (width / Block::LEN, size_of::<f32>() + bits * Block::LEN / 8);
        let buffer = gpu.shared.buffers.exact(blocks.len() * block_bytes);
        let mut words: Vec<[[u8; 4]; QUAD]> = Vec::new();
        for (index, columns) in blocks.chunks(COPIED_COLUMNS * row_len).enumerate() {
            words.clear();
            for quad in columns.chunks_exact(QUAD * row_len) {
                for at in 0..row_len {
                    let blocks = [0, 1, 2, 3].map(|column| parts(&quad[column * row_len + at]));
                    words.push(blocks.map(|(scale, _)| (127.0 * scale).to_le_bytes()));
                    words.extend((0..bits).map(|word| blocks.map(|it| it.1.as_chunks().0[word])));
                }
            }
            let offset = index * COPIED_COLUMNS * row_len * block_bytes;
            gpu.shared.queue.write_buffer(&buffer.raw, offset as u64, cast_slice(&words));
        }
        // The copies that wait for upload are freed only by a submission.
        gpu.shared.queue.submit([]);
        Self { blocks: buffer, bits, width, columns: blocks.len() / row_len }
    }
}
