//! Embeddings in 8 bits, each with a scale.

use serde::{Deserialize, Serialize};

/// The values that one step of the dot product takes.
const STEP: usize = 16;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Vectors {
    /// A multiple of [`STEP`].
    width: usize,
    #[serde(with = "serde_bytes")]
    values: Vec<u8>,
    /// Zero for a passage that has no vector yet.
    scales: Vec<f32>,
}

#[derive(Clone, Copy)]
pub(crate) struct Vector<'a> {
    values: &'a [u8],
    scale: f32,
}

impl Vectors {
    /// `floats` holds vectors of length 1, end to end.
    pub fn new(floats: &[f32], width: usize) -> Self {
        let mut vectors = Self { width: width.next_multiple_of(STEP), ..Self::default() };
        for vector in floats.chunks_exact(width.max(1)) {
            let scale = vector.iter().fold(f32::MIN_POSITIVE, |most, x| x.abs().max(most)) / 127.0;
            vectors.values.extend(vector.iter().map(|x| (x / scale).round() as i8 as u8));
            vectors.scales.push(scale);
            vectors.values.resize(vectors.scales.len() * vectors.width, 0);
        }
        vectors
    }

    pub fn gather(vectors: &[Option<Vector<'_>>]) -> Self {
        let width = vectors.iter().flatten().map(|it| it.values.len()).max().unwrap_or(0);
        let scales = vectors.iter().map(|it| it.map_or(0.0, |it| it.scale)).collect();
        let mut values = Vec::with_capacity(vectors.len() * width);
        for (index, vector) in vectors.iter().enumerate() {
            values.extend(vector.map_or(&[][..], |it| it.values));
            values.resize((index + 1) * width, 0);
        }
        Self { width, values, scales }
    }

    /// For passages that are yet to be embedded.
    pub fn none(count: usize) -> Self {
        Self { scales: vec![0.0; count], ..Self::default() }
    }

    pub fn is_complete(&self) -> bool {
        !self.scales.contains(&0.0)
    }

    pub fn find(&self, index: usize) -> Option<Vector<'_>> {
        (self.scales[index] > 0.0).then(|| self.get(index))
    }

    pub fn len(&self) -> usize {
        self.scales.len()
    }

    pub fn get(&self, index: usize) -> Vector<'_> {
        Vector {
            values: &self.values[index * self.width..][..self.width],
            scale: self.scales[index],
        }
    }

    pub fn is_sound(&self) -> bool {
        self.width.is_multiple_of(STEP)
            && self.width.checked_mul(self.len()) == Some(self.values.len())
            && self.scales.iter().all(|scale| (0.0..=1.0).contains(scale))
    }
}

impl Vector<'_> {
    pub fn cosine(self, other: Vector<'_>) -> f32 {
        dot(self.values, other.values) as f32 * self.scale * other.scale
    }
}

#[cfg(target_arch = "wasm32")]
fn dot(a: &[u8], b: &[u8]) -> i32 {
    use std::arch::wasm32::*;
    let mut sums = [i32x4_splat(0); 2];
    for (a, b) in a.as_chunks::<STEP>().0.iter().zip(b.as_chunks::<STEP>().0) {
        for (half, sum) in sums.iter_mut().enumerate() {
            // SAFETY: each half of a chunk holds the eight bytes that the load reads.
            let widen = |chunk: &[u8; STEP]| unsafe {
                i16x8_load_extend_i8x8(chunk[half * 8..].as_ptr().cast())
            };
            *sum = i32x4_add(*sum, i32x4_dot_i16x8(widen(a), widen(b)));
        }
    }
    let sum = i32x4_add(sums[0], sums[1]);
    let sum = i32x4_add(sum, i32x4_shuffle::<2, 3, 0, 1>(sum, sum));
    i32x4_extract_lane::<0>(sum) + i32x4_extract_lane::<1>(sum)
}

#[cfg(not(target_arch = "wasm32"))]
fn dot(a: &[u8], b: &[u8]) -> i32 {
    a.iter().zip(b).map(|(&a, &b)| i32::from(a as i8) * i32::from(b as i8)).sum()
}
