//! One back end that is the CPU or a GPU, so that the models and the loop are compiled only once.

use selfrag_core::Result;
use selfrag_cpu::Simd;
use selfrag_gpu::Gpu;
use selfrag_model::{
    Attention, Backend, Batching, FoldedAttention, Matmul, Norm, Product, Projections, Quantized,
    Rows, Table,
};

#[derive(Clone)]
pub enum On<C, G> {
    Cpu(C),
    Gpu(G),
}

pub type Either = On<Simd, Gpu>;

fn cpu<C, G>(operand: &On<C, G>) -> &C {
    let On::Cpu(own) = operand else { unreachable!("an operand is on the GPU") };
    own
}

fn gpu<C, G>(operand: &On<C, G>) -> &G {
    let On::Gpu(own) = operand else { unreachable!("an operand is on the CPU") };
    own
}

/// Evaluates one expression for whichever back end it is. `own` gives that one's side of an operand.
macro_rules! on {
    ($either:expr, $backend:ident, $own:ident => $body:expr) => {
        match $either {
            On::Cpu($backend) => {
                use self::cpu as $own;
                $body
            }
            On::Gpu($backend) => {
                use self::gpu as $own;
                $body
            }
        }
    };
    ($either:expr, $backend:ident => $body:expr) => {
        match $either {
            On::Cpu($backend) => $body,
            On::Gpu($backend) => $body,
        }
    };
}

/// Likewise, and keeps the result beside its back end.
macro_rules! make {
    ($either:expr, $backend:ident => $body:expr) => {
        match $either {
            On::Cpu($backend) => On::Cpu($body),
            On::Gpu($backend) => On::Gpu($body),
        }
    };
}

impl Either {
    /// Each way in which it can multiply.
    pub fn variants(&self) -> Vec<Self> {
        match self {
            On::Cpu(simd) => simd.variants().map(On::Cpu).collect(),
            On::Gpu(gpu) => gpu.variants().map(On::Gpu).collect(),
        }
    }
}

impl Backend for Either {
    type Buffer = On<<Simd as Backend>::Buffer, <Gpu as Backend>::Buffer>;
    type Matrix = On<<Simd as Backend>::Matrix, <Gpu as Backend>::Matrix>;
    type Table = On<<Simd as Backend>::Table, <Gpu as Backend>::Table>;

    fn batching(&self) -> Batching {
        on!(self, it => it.batching())
    }

    fn buffer(&self, len: usize) -> Self::Buffer {
        make!(self, it => it.buffer(len))
    }

    fn write(&self, buffer: &Self::Buffer, values: &[f32]) {
        on!(self, it, own => it.write(own(buffer), values));
    }

    fn matrix(&self, weights: Quantized<'_>) -> Self::Matrix {
        make!(self, it => it.matrix(weights))
    }

    fn table(&self, table: Table) -> Self::Table {
        make!(self, it => it.table(table))
    }

    fn look_up(&self, table: &Self::Table, (from, rows): Rows<'_, Self>, output: &Self::Buffer) {
        on!(self, it, own => it.look_up(own(table), (own(from), rows), own(output)));
    }

    fn matmul(&self, operation: Matmul<'_, Self>) {
        let Matmul { input: (input, rows), matrix, bias, output, output_row, accumulate } =
            operation;
        on!(self, it, own => {
            let (input, matrix) = ((own(input), rows), own(matrix));
            let (bias, output) = (bias.map(own), own(output));
            it.matmul(Matmul { input, matrix, bias, output, output_row, accumulate });
        });
    }

    fn norm(&self, operation: Norm<'_, Self>) {
        on!(self, it, own => it.norm(own_norm(operation, own)));
    }

    fn project(&self, Projections { norm, products, columns, is_gated }: Projections<'_, Self>) {
        on!(self, it, own => {
            let products = products.iter().map(|&Product { matrix, output, output_row }| {
                Product { matrix: own(matrix), output: own(output), output_row }
            });
            let (norm, products) = (own_norm(norm, own), &products.collect::<Vec<_>>());
            it.project(Projections { norm, products, columns, is_gated });
        });
    }

    fn attention(&self, operation: Attention<'_, Self>) {
        let Attention {
            first_row, query_count, key_count, heads, head_size, scale, causal, ..
        } = operation;
        on!(self, it, own => it.attention(Attention {
            queries: own(operation.queries),
            keys: own(operation.keys),
            values: own(operation.values),
            bias: operation.bias.map(own),
            output: own(operation.output),
            first_row, query_count, key_count, heads, head_size, scale, causal,
        }));
    }

    fn folded_attention(&self, operation: FoldedAttention<'_, Self>) {
        let FoldedAttention { query_count, states: (states, rows), heads, head_size, .. } =
            operation;
        on!(self, it, own => it.folded_attention(FoldedAttention {
            queries: own(operation.queries),
            states: (own(states), rows),
            key: own(operation.key),
            value: own(operation.value),
            output: own(operation.output),
            query_count, heads, head_size,
        }));
    }

    fn gelu(&self, values: &Self::Buffer, factors: Option<&Self::Buffer>, len: usize) {
        on!(self, it, own => it.gelu(own(values), factors.map(own), len));
    }

    fn select(&self, logits: Rows<'_, Self>, width: usize, words: usize, output: &Self::Buffer) {
        on!(self, it, own => it.select((own(logits.0), logits.1), width, words, own(output)));
    }

    fn flush(&self) {
        on!(self, it => it.flush());
    }

    async fn read(&self, buffer: &Self::Buffer, first: usize, into: &mut [f32]) -> Result<()> {
        on!(self, it, own => it.read(own(buffer), first, into).await)
    }
}

fn own_norm<'a, B: Backend>(
    Norm { input, rows, width, gain, shift, epsilon, output, output_row }: Norm<'a, Either>,
    own: fn(&'a <Either as Backend>::Buffer) -> &'a B::Buffer,
) -> Norm<'a, B> {
    let ([input, gain, output], shift) = ([input, gain, output].map(own), shift.map(own));
    Norm { input, rows, width, gain, shift, epsilon, output, output_row }
}
