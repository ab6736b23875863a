//! Wasm SIMD: integer dot products in register tiles.
//!
//! Only this crate is built anew for relaxed SIMD, so each kernel turns the feature on for itself:
//! without that, every relaxed instruction would be a call.

mod activations;
mod attention;
mod dot;
mod lanes;
mod matmul;
mod rowwise;
mod weights;

use std::{
    arch::wasm32::v128,
    cell::{Cell, Ref, RefCell, RefMut},
    rc::Rc,
};

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use selfrag_core::Result;
use selfrag_model::{Attention, Backend, Block, Matmul, Norm, Quantized, Rows};

use activations::Activations;
use lanes::LANES;
use matmul::{KERNELS, Target};
use weights::Panels;

/// The CPU back end of every wasm build.
#[derive(Clone, Default)]
pub struct Simd(Rc<State>);

#[derive(Default)]
struct State {
    /// An index into [`KERNELS`].
    kernel: Cell<usize>,
    /// Counts writes, to give each its own version.
    writes: Cell<u64>,
    activations: RefCell<Activations>,
}

/// See [`Backend::Buffer`].
pub struct Buffer {
    vectors: RefCell<Vec<v128>>,
    /// Queries, keys and values share an input, which is quantized again only once this changes.
    version: Cell<u64>,
}

impl Buffer {
    fn get(&self) -> Ref<'_, [v128]> {
        Ref::map(self.vectors.borrow(), Vec::as_slice)
    }
}

impl Simd {
    /// A back end for each way in which this build can multiply. All give the same numbers.
    pub fn variants() -> impl Iterator<Item = Self> {
        (0..KERNELS.len()).map(|at| Self(Rc::new(State { kernel: at.into(), ..State::default() })))
    }

    /// The way of multiplying that is in use.
    pub fn kernel(&self) -> &'static str {
        KERNELS[self.0.kernel.get()].name
    }

    /// Times each way of multiplying by `now`, in milliseconds, and keeps the fastest. Only some
    /// processors have one instruction for a whole dot product, and wasm cannot ask which.
    pub fn tune(&self, now: impl Fn() -> f64) {
        const ROUNDS: usize = 6;
        const ROWS: usize = 128;
        const WIDTH: usize = 768;
        if KERNELS.len() == 1 {
            return;
        }
        let blocks = vec![Block::zeroed(); WIDTH * WIDTH / Block::LEN];
        let matrix = self.matrix(Quantized { width: WIDTH, blocks: &blocks });
        let (input, output) = (self.buffer(ROWS * WIDTH), self.buffer(ROWS * WIDTH));
        let time = |kernel: usize| {
            self.0.kernel.set(kernel);
            let start = now();
            self.matmul(Matmul::new(&input, ROWS, &matrix, &output));
            (now() - start, kernel)
        };
        let times = (0..ROUNDS).flat_map(|_| 0..KERNELS.len()).map(time);
        self.0.kernel.set(times.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |best| best.1));
    }

    fn next_version(&self) -> u64 {
        self.0.writes.set(self.0.writes.get() + 1);
        self.0.writes.get()
    }

    fn change<'a>(&self, buffer: &'a Buffer) -> RefMut<'a, [v128]> {
        buffer.version.set(self.next_version());
        RefMut::map(buffer.vectors.borrow_mut(), Vec::as_mut_slice)
    }
}

impl Backend for Simd {
    type Buffer = Buffer;
    type Matrix = Panels;

    fn buffer(&self, len: usize) -> Buffer {
        let vectors = bytemuck::zeroed_vec(len.div_ceil(LANES)).into();
        Buffer { vectors, version: self.next_version().into() }
    }

    fn write(&self, buffer: &Buffer, values: &[f32]) {
        cast_slice_mut(&mut self.change(buffer))[..values.len()].copy_from_slice(values);
    }

    fn matrix(&self, weights: Quantized<'_>) -> Panels {
        Panels::new(weights)
    }

    fn matmul(&self, operation: Matmul<'_, Self>) {
        let Matmul { input: (input, rows), matrix, bias, output, output_row, accumulate } =
            operation;
        let mut activations = self.0.activations.borrow_mut();
        activations.load(input.version.get(), &input.get(), rows, matrix.width);
        let (bias, mut output) = (bias.map(Buffer::get), self.change(output));
        let rows = &mut output[output_row * matrix.columns / LANES..];
        let target = Target { rows, bias: bias.as_deref(), accumulate };
        (KERNELS[self.0.kernel.get()].multiply)(&activations, matrix, target);
    }

    fn norm(&self, operation: Norm<'_, Self>) {
        let Norm { input, rows, width, gain, shift, epsilon, output, output_row } = operation;
        let (input, gain, shift) = (input.get(), gain.get(), shift.map(Buffer::get));
        let mut output = self.change(output);
        let outputs = output.chunks_exact_mut(width / LANES).skip(output_row);
        for (input, output) in input.chunks_exact(width / LANES).take(rows).zip(outputs) {
            rowwise::norm(input, &gain, shift.as_deref(), epsilon, output);
        }
    }

    fn attention(&self, operation: Attention<'_, Self>) {
        attention::attend(&operation, &mut self.change(operation.output));
    }

    fn gelu(&self, values: &Buffer, factors: Option<&Buffer>, len: usize) {
        let factors = factors.map(Buffer::get);
        rowwise::gelu(&mut self.change(values)[..len / LANES], factors.as_deref());
    }

    fn select(&self, (logits, rows): Rows<'_, Self>, width: usize, words: usize, output: &Buffer) {
        let logits = logits.get();
        for (row, output) in rows.zip(self.change(output).iter_mut()) {
            let row = &cast_slice(&logits)[row * width..][..words];
            *output = bytemuck::cast(rowwise::select(row));
        }
    }

    async fn read(&self, buffer: &Buffer, first: usize, into: &mut [f32]) -> Result<()> {
        into.copy_from_slice(&cast_slice(&buffer.get())[first..][..into.len()]);
        Ok(())
    }
}
