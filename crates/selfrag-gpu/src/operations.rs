//! Each operation as a dispatch of its kernel.

use bytemuck::{cast_slice, cast_slice_mut};
use selfrag_core::Result;
use selfrag_model::{
    Attention, Backend, Batching, MAX_BATCH, Matmul, Norm, Projections, Quantized, Rows, Table,
};

use crate::{
    Gpu,
    device::failed,
    kernels::{Kernel, MATRICES},
    matrix::Matrix,
    pool::Buffer,
    recorder::Dispatch,
};

/// The operands of the kernels in `product.wgsl`.
struct Operands<'a> {
    input: Rows<'a, Gpu>,
    /// All of one shape, each with the row of its output that takes the first result.
    matrices: &'a [(&'a Matrix, usize)],
    outputs: &'a [&'a Buffer],
    bias: Option<&'a Buffer>,
    accumulate: bool,
    /// The gain and the epsilon of an RMS norm.
    norm: Option<(&'a Buffer, f32)>,
    is_gated: bool,
}

impl<'a> Operands<'a> {
    fn new(
        input: Rows<'a, Gpu>,
        matrices: &'a [(&'a Matrix, usize)],
        outputs: &'a [&'a Buffer],
    ) -> Self {
        Self {
            input,
            matrices,
            outputs,
            bias: None,
            accumulate: false,
            norm: None,
            is_gated: false,
        }
    }
}

impl Gpu {
    fn dispatch(
        &self,
        kernel: Kernel,
        parameters: &[usize],
        inputs: &[Option<&Buffer>],
        outputs: &[&Buffer],
        workgroups: [usize; 2],
    ) {
        let dispatch = Dispatch { kernel, parameters, inputs, outputs, workgroups };
        self.shared.recorder.borrow_mut().record(dispatch);
    }

    fn multiply(&self, kernel: Kernel, operands: Operands<'_>, workgroups: [usize; 2]) {
        let Operands { input: (input, rows), matrices, outputs, bias, norm, .. } = operands;
        let (&Matrix { width, columns, .. }, (gain, epsilon)) = (matrices[0].0, norm.unzip());
        let mut inputs = [Some(input), bias.or(gain), None, None, None];
        let (mut output_rows, mut bit_widths) = ([0; 4], [0; 4]);
        for (at, &(matrix, output_row)) in matrices.iter().enumerate() {
            inputs[2 + at] = Some(&matrix.blocks);
            (output_rows[at], bit_widths[at]) = (output_row, matrix.bits);
        }
        let sizes = [rows.len(), width / 4, columns, rows.start];
        let flags = [flag(bias), operands.accumulate.into(), flag(gain), operands.is_gated.into()];
        let parameters = [output_rows, bit_widths, sizes, flags, [epsilon.map_or(0, bits); 4]];
        self.dispatch(kernel, parameters.as_flattened(), &inputs, outputs, workgroups);
    }
}

fn flag(buffer: Option<&Buffer>) -> usize {
    buffer.is_some().into()
}

fn bits(value: f32) -> usize {
    value.to_bits() as usize
}

impl Backend for Gpu {
    type Buffer = Buffer;
    type Matrix = Matrix;
    type Table = Matrix;

    fn batching(&self) -> Batching {
        // One passage's rows leave most of a GPU idle, and a read-back costs more than a step.
        Batching { prompts_a_pass: 5, passages_a_pass: 16, steps_a_read: 4, folded_positions: 0 }
    }

    fn buffer(&self, len: usize) -> Buffer {
        self.shared.buffers.at_least(len * size_of::<f32>())
    }

    fn write(&self, buffer: &Buffer, values: &[f32]) {
        // A write would overtake the dispatches that are not yet submitted.
        self.flush();
        self.shared.queue.write_buffer(&buffer.raw, 0, cast_slice(values));
    }

    fn matrix(&self, weights: Quantized<'_>) -> Matrix {
        Matrix::new(self, weights)
    }

    fn table(&self, table: Table) -> Matrix {
        self.matrix(table.quantized())
    }

    fn look_up(&self, table: &Matrix, selections: Rows<'_, Self>, output: &Buffer) {
        let workgroups = [selections.1.len(), 1];
        self.multiply(
            Kernel::LookUp,
            Operands::new(selections, &[(table, 0)], &[output]),
            workgroups,
        );
    }

    fn matmul(&self, operation: Matmul<'_, Self>) {
        let Matmul { input, matrix, bias, output, output_row, accumulate } = operation;
        let (kernel, workgroups) = match input.1.len() {
            ..=MAX_BATCH => (Kernel::Matvec, [matrix.columns / 8, 1]),
            rows => (self.matmul, [matrix.columns.div_ceil(64), rows.div_ceil(32)]),
        };
        let (matrices, outputs) = ([(matrix, output_row)], [output]);
        let operands = Operands { bias, accumulate, ..Operands::new(input, &matrices, &outputs) };
        self.multiply(kernel, operands, workgroups);
    }

    fn project(&self, operation: Projections<'_, Self>) {
        let Projections { ref norm, products, columns, is_gated } = operation;
        if norm.rows > MAX_BATCH || norm.shift.is_some() || products.len() > MATRICES {
            return operation.in_steps(self);
        }
        let (matrices, outputs): (Vec<_>, Vec<_>) =
            products.iter().map(|it| ((it.matrix, it.output_row), it.output)).unzip();
        let plain = Operands::new((norm.input, 0..norm.rows), &matrices, &outputs);
        let operands = Operands { norm: Some((norm.gain, norm.epsilon)), is_gated, ..plain };
        let workgroups = if is_gated { [columns / 4, 1] } else { [columns / 8, products.len()] };
        self.multiply(Kernel::Matvec, operands, workgroups);
    }

    fn norm(&self, operation: Norm<'_, Self>) {
        let Norm { input, rows, width, gain, shift, epsilon, output, output_row } = operation;
        let parameters = [width / 4, output_row, flag(shift), bits(epsilon)];
        let inputs = [Some(input), Some(gain), shift];
        self.dispatch(Kernel::Norm, &parameters, &inputs, &[output], [rows, 1]);
    }

    fn attention(&self, operation: Attention<'_, Self>) {
        let Attention { query_count, key_count, heads, head_size, scale, bias, causal, .. } =
            operation;
        let parameters = [
            key_count.saturating_sub(query_count),
            query_count,
            key_count,
            heads,
            head_size / 4,
            flag(bias),
            causal.into(),
            bits(scale),
            operation.first_row,
        ];
        let (kernel, tiles) = match query_count {
            ..=MAX_BATCH => (Kernel::Attention, query_count),
            _ => (Kernel::TiledAttention, query_count.div_ceil(32)),
        };
        let inputs = [Some(operation.queries), Some(operation.keys), Some(operation.values), bias];
        self.dispatch(kernel, &parameters, &inputs, &[operation.output], [tiles, heads]);
    }

    fn gelu(&self, values: &Buffer, factors: Option<&Buffer>, len: usize) {
        let workgroups = [(len / 4).div_ceil(128), 1];
        self.dispatch(Kernel::Gelu, &[len / 4, flag(factors)], &[factors], &[values], workgroups);
    }

    fn select(&self, (logits, rows): Rows<'_, Self>, width: usize, words: usize, output: &Buffer) {
        let parameters = [rows.start, width, words];
        self.dispatch(Kernel::Select, &parameters, &[Some(logits)], &[output], [rows.len(), 1]);
    }

    fn flush(&self) {
        self.shared.recorder.borrow_mut().flush();
    }

    async fn read(&self, buffer: &Buffer, first: usize, into: &mut [f32]) -> Result<()> {
        let staging = self.shared.staging.at_least(size_of_val(into));
        let (offset, size) = ((first * size_of::<f32>()) as u64, size_of_val(into) as u64);
        self.shared.recorder.borrow_mut().submit(|encoder| {
            encoder.copy_buffer_to_buffer(&buffer.raw, offset, &staging.raw, 0, size);
        });
        self.shared.reads.update(|reads| reads + 1);
        let (sender, mapped) = futures_channel::oneshot::channel();
        staging.raw.map_async(wgpu::MapMode::Read, ..size, |result| drop(sender.send(result)));
        let staging = Mapped(staging);
        // A browser polls its devices itself, and cannot wait.
        #[cfg(not(target_arch = "wasm32"))]
        self.shared.device.poll(wgpu::PollType::wait_indefinitely()).map_err(failed)?;
        let mapped = mapped.await;
        if let Some(cause) = self.shared.failure.get() {
            return Err(failed(cause));
        }
        mapped.map_err(failed)?.map_err(failed)?;
        cast_slice_mut(into)
            .copy_from_slice(&staging.0.raw.get_mapped_range(..size).map_err(failed)?);
        Ok(())
    }
}

/// A read may be dropped while it waits, and a buffer that went back to its pool mapped would fail
/// the next one. Unmapping also cancels a mapping that is still to come.
struct Mapped(Buffer);

impl Drop for Mapped {
    fn drop(&mut self) {
        self.0.raw.unmap();
    }
}
