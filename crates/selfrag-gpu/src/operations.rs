//! Each operation as a dispatch of its kernel.

use bytemuck::{cast_slice, cast_slice_mut};
use selfrag_core::Result;
use selfrag_model::{Attention, Backend, MAX_BATCH, Matmul, Norm, Quantized, Rows, Table};

use crate::{Gpu, device::failed, kernels::Kernel, pool::Buffer, recorder::Dispatch};

/// Q8_0, with its bytes and its scales apart, since WGSL reads whole words.
pub struct Matrix {
    weights: Buffer,
    scales: Buffer,
    width: usize,
    columns: usize,
}

impl Gpu {
    fn dispatch<const N: usize>(
        &self,
        kernel: Kernel,
        parameters: [usize; N],
        inputs: &[Option<&Buffer>],
        output: &Buffer,
        workgroups: [usize; 2],
    ) {
        let parameters = &parameters.map(|parameter| parameter as u32);
        self.shared.recorder.borrow_mut().record(Dispatch {
            kernel,
            parameters,
            inputs,
            output,
            workgroups,
        });
    }

    fn upload(&self, bytes: &[u8]) -> Buffer {
        let buffer = self.shared.buffers.exact(bytes.len());
        self.shared.queue.write_buffer(&buffer.raw, 0, bytes);
        buffer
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

    // One passage's rows leave most of a GPU idle, and a read-back costs more than a step.
    const PROMPTS_A_PASS: usize = 5;
    const STEPS_A_READ: usize = 4;

    fn buffer(&self, len: usize) -> Buffer {
        self.shared.buffers.at_least(len * size_of::<f32>())
    }

    fn write(&self, buffer: &Buffer, values: &[f32]) {
        // A write would overtake the dispatches that are not yet submitted.
        self.flush();
        self.shared.queue.write_buffer(&buffer.raw, 0, cast_slice(values));
    }

    fn matrix(&self, matrix: Quantized<'_>) -> Matrix {
        let blocks = matrix.widened();
        let weights: Vec<_> = blocks.iter().map(|block| block.values).collect();
        let scales: Vec<_> = blocks.iter().map(|block| 127.0 * block.scale()).collect();
        let (weights, scales) =
            (self.upload(cast_slice(&weights)), self.upload(cast_slice(&scales)));
        // The copies that wait for upload are freed only by a submission.
        self.shared.queue.submit([]);
        Matrix { weights, scales, width: matrix.width, columns: matrix.rows() }
    }

    fn table(&self, table: Table) -> Matrix {
        self.matrix(table.quantized())
    }

    fn look_up(&self, table: &Matrix, (selections, rows): Rows<'_, Self>, output: &Buffer) {
        let parameters = [rows.len(), table.width / 4, 0, rows.start];
        let inputs = [selections, &table.weights, &table.scales].map(Some);
        self.dispatch(Kernel::LookUp, parameters, &inputs, output, [rows.len(), 1]);
    }

    fn matmul(&self, operation: Matmul<'_, Self>) {
        let Matmul { input: (input, rows), matrix, bias, output, output_row, accumulate } =
            operation;
        let Matrix { ref weights, ref scales, width, columns } = *matrix;
        let (kernel, workgroups) = match rows.len() {
            rows @ ..=MAX_BATCH => (Kernel::Matvec, [columns / 8, rows]),
            rows => (self.matmul, [columns.div_ceil(64), rows.div_ceil(32)]),
        };
        let parameters =
            [rows.len(), width / 4, columns, rows.start, output_row, flag(bias), accumulate.into()];
        let inputs = [Some(input), Some(weights), Some(scales), bias];
        self.dispatch(kernel, parameters, &inputs, output, workgroups);
    }

    fn norm(&self, operation: Norm<'_, Self>) {
        let Norm { input, rows, width, gain, shift, epsilon, output, output_row } = operation;
        let parameters = [width / 4, output_row, flag(shift), bits(epsilon)];
        self.dispatch(
            Kernel::Norm,
            parameters,
            &[Some(input), Some(gain), shift],
            output,
            [rows, 1],
        );
    }

    fn attention(&self, operation: Attention<'_, Self>) {
        let Attention { query_count, key_count, heads, head_size, scale, bias, causal, .. } =
            operation;
        let first = key_count.saturating_sub(query_count);
        let parameters = [
            first,
            key_count,
            heads,
            head_size / 4,
            flag(bias),
            causal.into(),
            bits(scale),
            operation.first_row,
        ];
        let inputs = [Some(operation.queries), Some(operation.keys), Some(operation.values), bias];
        self.dispatch(
            Kernel::Attention,
            parameters,
            &inputs,
            operation.output,
            [query_count, heads],
        );
    }

    fn gelu(&self, values: &Buffer, factors: Option<&Buffer>, len: usize) {
        let workgroups = [(len / 4).div_ceil(128), 1];
        self.dispatch(Kernel::Gelu, [len / 4, flag(factors)], &[factors], values, workgroups);
    }

    fn select(&self, (logits, rows): Rows<'_, Self>, width: usize, words: usize, output: &Buffer) {
        let parameters = [rows.start, width, words];
        self.dispatch(Kernel::Select, parameters, &[Some(logits)], output, [rows.len(), 1]);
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
