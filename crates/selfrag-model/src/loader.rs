//! Streams a GGUF file onto a back end, holding no more than one tensor of it at a time.

use std::{borrow::Cow, collections::HashMap, io::Cursor, ops::Range};

use candle_core::quantized::{GgmlDType, gguf_file::Content};
use selfrag_core::{Order, Result};

use crate::{
    Architecture, Backend, Block, Blocks, Quantized, Shape, Table, corrupt, shape::Metadata,
};

/// What the kernels ask of a matrix.
const WIDTH_MULTIPLE: usize = 128;
const ROWS_MULTIPLE: usize = 8;
/// Four times the largest tensor of `large`.
const MAX_TENSOR_BYTES: usize = 140 << 20;

struct Expected {
    name: String,
    dims: Vec<usize>,
    kind: GgmlDType,
    bytes: Range<u64>,
}

enum Stored<B: Backend> {
    Matrix(B::Matrix),
    Table(Table),
    Floats(Vec<f32>),
}

/// A model file on its way in.
pub struct Loader<B: Backend> {
    weights: Weights<B>,
    /// Last in the file first.
    expected: Vec<Expected>,
    position: u64,
    partial: Vec<u8>,
}

impl<B: Backend> Loader<B> {
    /// `start` is the first part of the file, and holds all of its header.
    pub fn new(backend: B, start: &[u8]) -> Result<Self> {
        let (metadata, expected) = read_header(start)?;
        let shape = Shape::read(&metadata)?;
        let weights = Weights { backend, shape, metadata, tensors: HashMap::new() };
        let mut loader = Self { weights, expected, position: 0, partial: Vec::new() };
        loader.push(start)?;
        Ok(loader)
    }

    /// Takes the next part of the file.
    pub fn push(&mut self, part: &[u8]) -> Result<()> {
        let (start, end) = (self.position, self.position + part.len() as u64);
        self.position = end;
        while let Some(tensor) = self.expected.last().filter(|next| next.bytes.start < end) {
            let within = |offset: u64| (offset.clamp(start, end) - start) as usize;
            let (bytes, len) = (
                &part[within(tensor.bytes.start)..within(tensor.bytes.end)],
                (tensor.bytes.end - tensor.bytes.start) as usize,
            );
            // Only a tensor that spans parts is copied.
            if bytes.len() < len {
                self.partial.reserve_exact(len - self.partial.len());
                self.partial.extend(bytes);
            }
            let Some(tensor) = self.expected.pop_if(|tensor| tensor.bytes.end <= end) else {
                break;
            };
            let gathered = std::mem::take(&mut self.partial);
            self.weights
                .store(tensor, if bytes.len() < len { gathered.into() } else { bytes.into() })?;
        }
        Ok(())
    }

    /// Fails unless the whole file was pushed.
    pub fn finish(self) -> Result<Weights<B>> {
        match self.expected.last() {
            Some(missing) => Err(corrupt(format!("it ends before {}", missing.name))),
            None => Ok(self.weights),
        }
    }
}

/// Its keys and values, and its tensors from last to first.
fn read_header(start: &[u8]) -> Result<(Metadata, Vec<Expected>)> {
    let content = Content::read(&mut Cursor::new(start)).map_err(corrupt)?;
    let mut expected = Vec::new();
    for (name, info) in content.tensor_infos {
        let dims = info.shape.dims().to_vec();
        let count = dims.iter().fold(1, |count: usize, &dim| count.saturating_mul(dim));
        let len = match (info.ggml_dtype, &dims[..]) {
            (GgmlDType::F32, _) => count.saturating_mul(size_of::<f32>()),
            (kind @ (GgmlDType::Q8_0 | GgmlDType::Q4_0), [_, width])
                if width % WIDTH_MULTIPLE == 0 =>
            {
                (count / Block::LEN).saturating_mul(kind.type_size())
            }
            _ => 0,
        };
        if len == 0 || len > MAX_TENSOR_BYTES {
            return Err(corrupt(format!("{name} is {:?} {dims:?}", info.ggml_dtype)));
        }
        let first = content.tensor_data_offset.saturating_add(info.offset);
        let bytes = first..first.saturating_add(len as u64);
        expected.push(Expected { name, dims, kind: info.ggml_dtype, bytes });
    }
    expected.order_by_key(|tensor| std::cmp::Reverse(tensor.bytes.start));
    if expected.windows(2).any(|pair| pair[1].bytes.end > pair[0].bytes.start) {
        return Err(corrupt("its tensors overlap"));
    }
    Ok((Metadata(content.metadata), expected))
}

/// A loaded file, from which a model takes its tensors by name and shape.
pub struct Weights<B: Backend> {
    pub(crate) backend: B,
    pub(crate) shape: Shape,
    pub(crate) metadata: Metadata,
    tensors: HashMap<String, (Vec<usize>, Stored<B>)>,
}

impl<B: Backend> Weights<B> {
    fn store(&mut self, tensor: Expected, bytes: Cow<'_, [u8]>) -> Result<()> {
        let Expected { name, dims, kind, .. } = tensor;
        let stored = if kind == GgmlDType::F32 {
            Stored::Floats(bytemuck::pod_collect_to_vec(&bytes))
        } else if name == "token_embd.weight" && kind == GgmlDType::Q8_0 {
            Stored::Table(Table { width: dims[1], blocks: bytemuck::cast_vec(bytes.into_owned()) })
        } else if dims[0] % ROWS_MULTIPLE == 0 {
            let blocks = match kind {
                GgmlDType::Q4_0 => Blocks::Four(bytemuck::cast_slice(&bytes)),
                _ => Blocks::Eight(bytemuck::cast_slice(&bytes)),
            };
            Stored::Matrix(self.backend.matrix(Quantized { width: dims[1], blocks }))
        } else {
            return Err(corrupt(format!("{name} has {} rows", dims[0])));
        };
        self.tensors.insert(name, (dims, stored));
        Ok(())
    }

    pub(crate) fn expect(&self, architecture: Architecture) -> Result<Shape> {
        if self.shape.architecture != architecture {
            return Err(corrupt(format!("it is no {} model", architecture.name())));
        }
        Ok(self.shape)
    }

    fn take<T>(
        &mut self,
        name: &str,
        dims: &[usize],
        unwrap: impl Fn(Stored<B>) -> Option<T>,
    ) -> Result<T> {
        let found = self.tensors.remove(name).filter(|(found, _)| found == dims);
        found
            .and_then(|(_, stored)| unwrap(stored))
            .ok_or_else(|| corrupt(format!("it has no {name} of the shape {dims:?}")))
    }

    pub(crate) fn matrix(&mut self, name: &str, rows: usize, width: usize) -> Result<B::Matrix> {
        self.take(&format!("{name}.weight"), &[rows, width], |stored| match stored {
            Stored::Matrix(matrix) => Some(matrix),
            _ => None,
        })
    }

    pub(crate) fn embeddings(&mut self) -> Result<Table> {
        let dims = [self.shape.vocabulary, self.shape.width];
        self.take("token_embd.weight", &dims, |stored| match stored {
            Stored::Table(table) => Some(table),
            _ => None,
        })
    }

    pub(crate) fn floats(&mut self, name: &str, dims: &[usize]) -> Result<Vec<f32>> {
        self.take(name, dims, |stored| match stored {
            Stored::Floats(floats) => Some(floats),
            _ => None,
        })
    }

    pub(crate) fn vector(&mut self, name: &str, len: usize) -> Result<B::Buffer> {
        let values = self.floats(name, &[len])?;
        Ok(self.backend.filled(&values))
    }
}
