//! Embeddings in 8 bits, each with a scale.
//!
//! The crate is built for size, so what a search does for each vector is inlined and unrolled by hand.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

/// The values that one step of the dot product takes.
const STEP: usize = 16;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Vectors {
    /// A multiple of [`STEP`].
    width: usize,
    /// For every passage, or else only for those that have a vector.
    #[serde(with = "serde_bytes")]
    values: Vec<u8>,
    /// Zero for a passage that has no vector.
    scales: Vec<f32>,
    /// Where `values` leaves passages out: for each, how many before it have a vector.
    #[serde(skip)]
    rows: OnceLock<Vec<u32>>,
}

#[derive(Clone, Copy, Default)]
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
        let held = || vectors.iter().flatten().filter(|it| it.scale > 0.0);
        let mut values = Vec::with_capacity(held().count() * width);
        for (row, vector) in held().enumerate() {
            values.extend(vector.values);
            values.resize((row + 1) * width, 0);
        }
        Self { width, values, scales, ..Self::default() }
    }

    /// For passages that are yet to be embedded.
    pub fn none(count: usize) -> Self {
        Self { scales: vec![0.0; count], ..Self::default() }
    }

    #[inline(always)]
    pub fn has(&self, index: usize) -> bool {
        self.scales[index] > 0.0
    }

    /// The passages that have a vector.
    pub fn held(&self) -> impl Iterator<Item = u32> {
        (0..self.len() as u32).filter(|&index| self.has(index as usize))
    }

    #[inline(always)]
    pub fn find(&self, index: usize) -> Option<Vector<'_>> {
        if !self.has(index) {
            return None;
        }
        let row = if self.is_dense() { index } else { self.row_of(index) };
        let values = &self.values[row * self.width..][..self.width];
        Some(Vector { values, scale: self.scales[index] })
    }

    #[inline(always)]
    fn is_dense(&self) -> bool {
        self.width.checked_mul(self.len()) == Some(self.values.len())
    }

    #[inline(never)]
    fn row_of(&self, index: usize) -> usize {
        let count = |before: &mut u32, at| {
            Some(std::mem::replace(before, *before + u32::from(self.has(at))))
        };
        self.rows.get_or_init(|| (0..self.len()).scan(0, count).collect())[index] as usize
    }

    pub fn len(&self) -> usize {
        self.scales.len()
    }

    /// One that is missing is near to nothing.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Vector<'_> {
        self.find(index).unwrap_or_default()
    }

    pub fn is_sound(&self) -> bool {
        self.width.is_multiple_of(STEP)
            && (self.is_dense()
                || self.width.checked_mul(self.held().count()) == Some(self.values.len()))
            && self.scales.iter().all(|scale| (0.0..=1.0).contains(scale))
    }
}

impl Vector<'_> {
    #[inline(always)]
    pub fn cosine(self, other: Vector<'_>) -> f32 {
        dot(self.values, other.values) as f32 * self.scale * other.scale
    }
}

#[cfg(target_arch = "wasm32")]
fn dot(a: &[u8], b: &[u8]) -> i32 {
    use std::arch::wasm32::*;

    #[inline(always)]
    fn products(a: &[u8; STEP], b: &[u8; STEP]) -> v128 {
        // SAFETY: each half of a chunk holds the eight bytes that its load reads.
        unsafe {
            let (a, b) = (a.as_ptr().cast::<i8>(), b.as_ptr().cast::<i8>());
            let low = i32x4_dot_i16x8(i16x8_load_extend_i8x8(a), i16x8_load_extend_i8x8(b));
            let (a, b) = (a.add(STEP / 2), b.add(STEP / 2));
            i32x4_add(low, i32x4_dot_i16x8(i16x8_load_extend_i8x8(a), i16x8_load_extend_i8x8(b)))
        }
    }

    let ((fours, rest), (other_fours, other_rest)) =
        (a.as_chunks().0.as_chunks(), b.as_chunks().0.as_chunks());
    let mut sum = i32x4_splat(0);
    for ([a, b, c, d], [e, f, g, h]) in fours.iter().zip(other_fours) {
        sum = i32x4_add(sum, i32x4_add(products(a, e), products(b, f)));
        sum = i32x4_add(sum, i32x4_add(products(c, g), products(d, h)));
    }
    for (a, b) in rest.iter().zip(other_rest) {
        sum = i32x4_add(sum, products(a, b));
    }
    let sum = i32x4_add(sum, i32x4_shuffle::<2, 3, 0, 1>(sum, sum));
    i32x4_extract_lane::<0>(sum) + i32x4_extract_lane::<1>(sum)
}

#[cfg(not(target_arch = "wasm32"))]
fn dot(a: &[u8], b: &[u8]) -> i32 {
    a.iter().zip(b).map(|(&a, &b)| i32::from(a as i8) * i32::from(b as i8)).sum()
}
