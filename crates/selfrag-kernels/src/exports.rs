//! The operations as the driver calls them. It has checked that each address lies in a live
//! allocation of the size that the other arguments give, and that no output is also an input.

use core::{arch::wasm32::v128, slice};

use crate::{
    activations::{self, RowGroup, TILE, Tile},
    attention::{self, Attention, DISTANCES},
    lanes::LANES,
    matmul::{KERNELS, Product},
    pool, rowwise,
    weights::{self, Block, COLUMNS, GROUP, PanelGroup},
};

/// What the kernels that only pass over their values cost for each, in multiplications.
const VALUE_COST: usize = 20;

unsafe fn floats<'a>(start: *const v128, len: usize) -> &'a [v128] {
    unsafe { slice::from_raw_parts(start, len / LANES) }
}

unsafe fn floats_mut<'a>(start: *mut v128, len: usize) -> &'a mut [v128] {
    unsafe { slice::from_raw_parts_mut(start, len / LANES) }
}

unsafe fn optional<'a>(start: *const v128, len: usize) -> Option<&'a [v128]> {
    (!start.is_null()).then(|| unsafe { floats(start, len) })
}

/// The ways in which this build can multiply. All give the same numbers.
#[unsafe(no_mangle)]
extern "C" fn kernels() -> usize {
    KERNELS.len()
}

#[unsafe(no_mangle)]
extern "C" fn matrix_bytes(width: usize, columns: usize) -> usize {
    columns / COLUMNS * (width / GROUP) * size_of::<PanelGroup>()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn repack(from: *const Block, width: usize, columns: usize, to: *mut PanelGroup) {
    let blocks = unsafe { slice::from_raw_parts(from, columns * (width / Block::LEN)) };
    let groups = unsafe { slice::from_raw_parts_mut(to, columns / COLUMNS * (width / GROUP)) };
    let panel_blocks = COLUMNS * width / Block::LEN;
    pool::chunks(groups, width / GROUP, COLUMNS * width * VALUE_COST, |index, panel| {
        weights::fill_panel(&blocks[index * panel_blocks..][..panel_blocks], panel);
    });
}

#[unsafe(no_mangle)]
extern "C" fn quantized_bytes(rows: usize, width: usize) -> usize {
    rows.next_multiple_of(TILE) * (width / GROUP) * size_of::<RowGroup>()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn quantize(input: *const v128, rows: usize, width: usize, to: *mut Tile) {
    let input = unsafe { floats(input, rows * width) };
    let tiles = unsafe { slice::from_raw_parts_mut(to, rows.div_ceil(TILE) * (width / GROUP)) };
    pool::chunks(tiles, width / GROUP, TILE * width * VALUE_COST, |index, tile| {
        let rows = input.chunks_exact(width / LANES).skip(index * TILE).take(TILE);
        rows.enumerate().for_each(|(row, values)| activations::quantize_row(values, tile, row));
    });
}

#[unsafe(no_mangle)]
unsafe extern "C" fn multiply(
    kernel: usize,
    input: *const Tile,
    rows: usize,
    matrix: *const PanelGroup,
    width: usize,
    columns: usize,
    bias: *const v128,
    output: *mut v128,
    accumulate: bool,
) {
    let groups = width / GROUP;
    let product = Product {
        tiles: unsafe { slice::from_raw_parts(input, rows.div_ceil(TILE) * groups) },
        matrix: unsafe { slice::from_raw_parts(matrix, columns / COLUMNS * groups) },
        bias: unsafe { optional(bias, columns) },
        output: pool::Shared::new(unsafe { floats_mut(output, rows * columns) }),
        rows,
        groups,
        columns,
        accumulate,
    };
    // With few rows it is the reading of the weights that takes the time.
    let cost = rows.max(2) * COLUMNS * width;
    pool::split(columns / COLUMNS, cost, |panels| KERNELS[kernel](&product, panels));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn norm(
    input: *const v128,
    rows: usize,
    width: usize,
    gain: *const v128,
    shift: *const v128,
    epsilon: f32,
    output: *mut v128,
) {
    let (input, output) =
        unsafe { (floats(input, rows * width), floats_mut(output, rows * width)) };
    let (gain, shift) = unsafe { (floats(gain, width), optional(shift, width)) };
    pool::chunks(output, gain.len(), width * VALUE_COST, |row, output| {
        rowwise::norm(&input[row * gain.len()..][..gain.len()], gain, shift, epsilon, output);
    });
}

#[unsafe(no_mangle)]
unsafe extern "C" fn attend(
    queries: *const v128,
    query_count: usize,
    keys: *const v128,
    values: *const v128,
    key_count: usize,
    heads: usize,
    head_size: usize,
    scale: f32,
    bias: *const f32,
    causal: bool,
    output: *mut v128,
) {
    let width = heads * head_size;
    let operation = Attention {
        queries: unsafe { floats(queries, query_count * width) },
        keys: unsafe { floats(keys, key_count * width) },
        values: unsafe { floats(values, key_count * width) },
        bias: (!bias.is_null()).then(|| unsafe { slice::from_raw_parts(bias, heads * DISTANCES) }),
        query_count,
        key_count,
        heads,
        scale,
        causal,
    };
    let output = unsafe { floats_mut(output, query_count * width) };
    match head_size {
        32 => attention::attend::<8>(&operation, output.as_chunks_mut().0),
        _ => attention::attend::<16>(&operation, output.as_chunks_mut().0),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn gelu(values: *mut v128, factors: *const v128, len: usize) {
    /// Short calls let an engine swap in optimised code during the first pass.
    const CHUNK: usize = 256;
    let (values, factors) = unsafe { (floats_mut(values, len), optional(factors, len)) };
    pool::chunks(values, CHUNK, CHUNK * LANES * VALUE_COST, |index, values| {
        rowwise::gelu(values, factors.map_or(&[], |factors| &factors[index * CHUNK..]));
    });
}

#[unsafe(no_mangle)]
unsafe extern "C" fn select(
    logits: *const f32,
    rows: usize,
    width: usize,
    words: usize,
    output: *mut [f32; 4],
) {
    let logits = unsafe { slice::from_raw_parts(logits, rows * width) };
    let output = unsafe { slice::from_raw_parts_mut(output, rows) };
    pool::chunks(output, 1, words * VALUE_COST, |row, output| {
        output[0] = rowwise::select(&logits[row * width..][..words]);
    });
}
