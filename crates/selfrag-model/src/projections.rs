//! How each part of a T5 layer begins, as one operation: a GPU pays for every dispatch.

use crate::{Backend, Matmul, Norm};

/// The operands of [`Backend::project`].
pub struct Projections<'a, B: Backend + ?Sized> {
    /// Its output is working space, which a back end need not write.
    pub norm: Norm<'a, B>,
    /// What the normalised rows are multiplied by.
    pub products: &'a [Product<'a, B>],
    /// Of each product.
    pub columns: usize,
    /// There are two products, both from row 0. The first becomes `gelu(first) × second`, and the
    /// second's output is working space.
    pub is_gated: bool,
}

/// A matrix, and where the product with it goes.
#[allow(missing_docs)]
pub struct Product<'a, B: Backend + ?Sized> {
    pub matrix: &'a B::Matrix,
    pub output: &'a B::Buffer,
    /// The row of `output` that takes the first result.
    pub output_row: usize,
}

impl<B: Backend + ?Sized> Projections<'_, B> {
    /// Records the plain operations that it stands for.
    pub fn in_steps(self, backend: &B) {
        let Self { norm, products, columns, is_gated } = self;
        let (normed, rows) = (norm.output, norm.output_row..norm.output_row + norm.rows);
        backend.norm(norm);
        for &Product { matrix, output, output_row } in products {
            let (input, bias, accumulate) = ((normed, rows.clone()), None, false);
            backend.matmul(Matmul { input, matrix, bias, output, output_row, accumulate });
        }
        if is_gated {
            backend.gelu(products[0].output, Some(products[1].output), rows.len() * columns);
        }
    }
}
