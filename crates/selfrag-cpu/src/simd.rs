//! The back end over `selfrag-kernels`, which holds the weights and buffers in its own memory.

use std::{
    cell::{Cell, RefCell},
    ops::Range,
    rc::Rc,
};

use bytemuck::{Zeroable, bytes_of_mut, cast_slice, cast_slice_mut};
use selfrag_core::Result;
use selfrag_model::{
    Attention, Backend, Batching, Block, Blocks, DISTANCES, FoldedAttention, Matmul, Norm,
    Quantized, Rows, Selection, Table,
};

use crate::kernels::{Address, Allocation, Kernels, NULL};

/// A matrix is copied over this many rows at a time, so that it is never there twice.
const COPIED_ROWS: usize = 256;

/// The CPU back end of every wasm build.
#[derive(Clone)]
pub struct Simd(Rc<State>);

struct State {
    kernels: Rc<Kernels>,
    /// Which of the module's ways of multiplying is in use.
    kernel: Cell<usize>,
    /// Counts writes, to give each its own version.
    writes: Cell<u64>,
    quantized: RefCell<Allocation>,
    /// The version, rows and width of the buffer that `quantized` was made from.
    quantized_from: RefCell<(u64, Range<usize>, usize)>,
}

/// See [`Backend::Buffer`].
pub struct Buffer {
    bytes: Allocation,
    /// Queries, keys and values share an input, which is quantized again only once this changes.
    version: Cell<u64>,
}

impl Buffer {
    fn rows(&self, rows: Range<usize>, width: usize) -> Address {
        let row_bytes = width * size_of::<f32>();
        self.bytes.at(rows.start * row_bytes, rows.len() * row_bytes)
    }
}

fn row_or_null(buffer: Option<&Buffer>, width: usize) -> Address {
    buffer.map_or(NULL, |buffer| buffer.rows(0..1, width))
}

/// See [`Backend::Matrix`].
pub struct Matrix {
    bytes: Allocation,
    bits: usize,
    width: usize,
    columns: usize,
}

impl Simd {
    /// A back end that computes in `kernels`.
    pub fn new(kernels: Kernels) -> Self {
        Self::with(&Rc::new(kernels), 0)
    }

    fn with(kernels: &Rc<Kernels>, kernel: usize) -> Self {
        Self(Rc::new(State {
            kernels: Rc::clone(kernels),
            kernel: kernel.into(),
            writes: Cell::default(),
            quantized: Allocation::new(kernels, 0).into(),
            quantized_from: RefCell::default(),
        }))
    }

    /// A back end for each way in which the module can multiply. All give the same numbers.
    pub fn variants(&self) -> impl Iterator<Item = Self> {
        (0..self.0.kernels.kernels()).map(|kernel| Self::with(&self.0.kernels, kernel))
    }

    /// Times each way of multiplying by `now`, in milliseconds, and keeps the fastest. Only some
    /// processors have one instruction for a whole dot product, and wasm cannot ask which.
    pub fn tune(&self, now: impl Fn() -> f64) {
        const ROUNDS: usize = 6;
        const ROWS: usize = 128;
        const WIDTH: usize = 768;
        let kernels = self.0.kernels.kernels();
        if kernels == 1 {
            return;
        }
        let blocks = vec![Block::zeroed(); WIDTH * WIDTH / Block::LEN];
        let matrix = self.matrix(Quantized { width: WIDTH, blocks: Blocks::Eight(&blocks) });
        let (input, output) = (self.filled(&vec![0.0; ROWS * WIDTH]), self.buffer(ROWS * WIDTH));
        let time = |kernel: usize| {
            self.0.kernel.set(kernel);
            let start = now();
            self.matmul(Matmul::new(&input, ROWS, &matrix, &output));
            (now() - start, kernel)
        };
        let times = (0..ROUNDS).flat_map(|_| 0..kernels).map(time);
        self.0.kernel.set(times.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |best| best.1));
    }

    fn change<'a>(&self, buffer: &'a Buffer) -> &'a Buffer {
        self.0.writes.set(self.0.writes.get() + 1);
        buffer.version.set(self.0.writes.get());
        buffer
    }

    fn quantize(&self, (input, rows): Rows<'_, Self>, width: usize) -> Address {
        let State { kernels, quantized, quantized_from, .. } = &*self.0;
        let (len, mut quantized) =
            (kernels.quantized_bytes(rows.len(), width), quantized.borrow_mut());
        let source = (input.version.get(), rows.clone(), width);
        if quantized_from.replace(source.clone()) != source {
            if quantized.len < len {
                *quantized = Allocation::new(kernels, len);
            }
            let count = rows.len();
            kernels.quantize(input.rows(rows, width), count, width, quantized.at(0, len));
        }
        quantized.at(0, len)
    }
}

impl Backend for Simd {
    type Buffer = Buffer;
    type Matrix = Matrix;
    type Table = Table;

    fn batching(&self) -> Batching {
        // A verdict on relevance, and what follows it. Some ten cost as much as projecting does.
        Batching { folded_positions: 2, ..Batching::SINGLY }
    }

    fn buffer(&self, len: usize) -> Buffer {
        let bytes = Allocation::new(&self.0.kernels, len * size_of::<f32>());
        let buffer = Buffer { bytes, version: Cell::default() };
        self.change(&buffer);
        buffer
    }

    fn write(&self, buffer: &Buffer, values: &[f32]) {
        self.change(buffer).bytes.write(cast_slice(values));
    }

    fn matrix(&self, weights: Quantized<'_>) -> Matrix {
        let (kernels, width, columns) = (&self.0.kernels, weights.width, weights.rows());
        let (bits, stored): (_, &[u8]) = match weights.blocks {
            Blocks::Eight(blocks) => (8, cast_slice(blocks)),
            Blocks::Four(blocks) => (4, cast_slice(blocks)),
        };
        let bytes_of = |columns| kernels.matrix_bytes(width, columns, bits);
        let (bytes, row_bytes) =
            (Allocation::new(kernels, bytes_of(columns)), stored.len() / columns);
        let copy = Allocation::new(kernels, COPIED_ROWS * row_bytes);
        for (index, rows) in stored.chunks(COPIED_ROWS * row_bytes).enumerate() {
            let count = rows.len() / row_bytes;
            let to = bytes.at(bytes_of(index * COPIED_ROWS), bytes_of(count));
            copy.write(rows);
            kernels.repack(copy.at(0, rows.len()), width, count, to, bits);
        }
        Matrix { bytes, bits, width, columns }
    }

    fn table(&self, table: Table) -> Table {
        table
    }

    fn look_up(&self, table: &Table, (selections, rows): Rows<'_, Self>, output: &Buffer) {
        let width = table.quantized().width;
        let mut embeddings = vec![0.0; rows.len() * width];
        for (row, embedding) in rows.zip(embeddings.chunks_exact_mut(width)) {
            let mut selection = Selection::default();
            selections.bytes.read(row * size_of::<Selection>(), bytes_of_mut(&mut selection));
            table.add_row(selection.word as usize, embedding);
        }
        self.write(output, &embeddings);
    }

    fn matmul(&self, operation: Matmul<'_, Self>) {
        let Matmul { input, matrix, bias, output, output_row, accumulate } = operation;
        let (rows, &Matrix { ref bytes, bits, width, columns }) = (input.1.len(), matrix);
        self.0.kernels.multiply(
            self.0.kernel.get(),
            self.quantize(input, width),
            rows,
            bytes.at(0, bytes.len),
            width,
            columns,
            row_or_null(bias, columns),
            self.change(output).rows(output_row..output_row + rows, columns),
            accumulate,
            bits,
        );
    }

    fn norm(&self, operation: Norm<'_, Self>) {
        let Norm { input, rows, width, gain, shift, epsilon, output, output_row } = operation;
        let (input, gain) = (input.rows(0..rows, width), gain.rows(0..1, width));
        let output = self.change(output).rows(output_row..output_row + rows, width);
        self.0.kernels.norm(input, rows, width, gain, row_or_null(shift, width), epsilon, output);
    }

    fn attention(&self, operation: Attention<'_, Self>) {
        let Attention { first_row, query_count, key_count, heads, head_size, .. } = operation;
        let rows_of =
            |buffer: &Buffer, count| buffer.rows(first_row..first_row + count, heads * head_size);
        let len = self.0.kernels.attention_bytes(query_count, key_count, heads, head_size);
        let space = (len > 0).then(|| Allocation::new(&self.0.kernels, len));
        self.0.kernels.attend(
            rows_of(operation.queries, query_count),
            query_count,
            rows_of(operation.keys, key_count),
            rows_of(operation.values, key_count),
            key_count,
            heads,
            head_size,
            operation.scale,
            row_or_null(operation.bias, heads * DISTANCES),
            operation.causal,
            rows_of(self.change(operation.output), query_count),
            space.as_ref().map_or(NULL, |space| space.at(0, len)),
        );
    }

    /// A head's query times its part of the key matrix can be compared with the states themselves.
    /// So all heads attend to those, and each one's mix then passes through its values' part.
    fn folded_attention(&self, operation: FoldedAttention<'_, Self>) {
        let FoldedAttention {
            queries, states: (states, rows), key, value, heads, head_size, ..
        } = operation;
        let (kernels, width, key_count) = (&self.0.kernels, key.width, rows.len());
        let (states, inner) = (states.rows(rows, width), heads * head_size);
        assert_eq!([key.columns, value.columns, value.width], [inner, inner, width]);
        let [folded, mixed] = &[(); 2].map(|()| self.buffer(heads * width));
        let (folded, keys) = (folded.rows(0..heads, width), key.bytes.at(0, key.bytes.len));
        for row in 0..operation.query_count {
            let query = queries.rows(row..row + 1, inner);
            kernels.fold(query, heads, keys, width, inner, folded, key.bits);
            let into = self.change(mixed).rows(0..heads, width);
            kernels.attend(
                folded, heads, states, states, key_count, 1, width, 1.0, NULL, false, into, NULL,
            );
            for head in 0..heads {
                let (part, at) = (value.bytes.len / heads, row * heads + head);
                kernels.multiply(
                    self.0.kernel.get(),
                    self.quantize((mixed, head..head + 1), width),
                    1,
                    value.bytes.at(head * part, part),
                    width,
                    head_size,
                    NULL,
                    self.change(operation.output).rows(at..at + 1, head_size),
                    false,
                    value.bits,
                );
            }
        }
    }

    fn gelu(&self, values: &Buffer, factors: Option<&Buffer>, len: usize) {
        self.0.kernels.gelu(self.change(values).rows(0..1, len), row_or_null(factors, len), len);
    }

    fn select(&self, (logits, rows): Rows<'_, Self>, width: usize, words: usize, output: &Buffer) {
        let count = rows.len();
        let output = self.change(output).rows(rows.clone(), Selection::WIDTH);
        self.0.kernels.select(logits.rows(rows, width), count, width, words, output);
    }

    async fn read(&self, buffer: &Buffer, first: usize, into: &mut [f32]) -> Result<()> {
        buffer.bytes.read(first * size_of::<f32>(), cast_slice_mut(into));
        Ok(())
    }
}
