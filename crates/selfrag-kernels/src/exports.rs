//! The operations as the driver calls them. It has checked that each address lies in a live
//! allocation of the size that the other arguments give, and that no output is also an input.

use core::{arch::wasm32::v128, slice};

use crate::{
    activations::{self, TILE, Tile},
    attention::{self, Attention, DISTANCES},
    fold,
    lanes::LANES,
    matmul::{KERNELS, Product},
    pool, prompt_attention,
    repack::{self, Repacked},
    rowwise,
    weights::{Across, COLUMNS, EightBit, FourBit, GROUP},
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

unsafe fn groups<'a, G>(start: *const u8, width: usize, columns: usize) -> &'a [G] {
    unsafe { slice::from_raw_parts(start.cast(), columns / COLUMNS * (width / GROUP)) }
}

/// The ways in which this build can multiply. All give the same numbers.
#[unsafe(no_mangle)]
extern "C" fn kernels() -> usize {
    KERNELS.len()
}

#[unsafe(no_mangle)]
extern "C" fn matrix_bytes(width: usize, columns: usize, bits: usize) -> usize {
    let group = if bits == 4 { size_of::<FourBit>() } else { size_of::<EightBit>() };
    columns / COLUMNS * (width / GROUP) * group
}

#[unsafe(no_mangle)]
unsafe extern "C" fn repack(
    from: *const u8,
    width: usize,
    columns: usize,
    to: *mut u8,
    bits: usize,
) {
    unsafe fn repack<G: Repacked>(from: *const u8, groups: usize, columns: usize, to: *mut u8) {
        let blocks = unsafe { slice::from_raw_parts(from.cast(), columns * groups) };
        let to = unsafe { slice::from_raw_parts_mut(to.cast::<G>(), columns / COLUMNS * groups) };
        pool::chunks(to, groups, COLUMNS * groups * GROUP * VALUE_COST, |index, panel| {
            repack::fill_panel(&blocks[index * COLUMNS * groups..], panel);
        });
    }
    let repack = if bits == 4 { repack::<FourBit> } else { repack::<EightBit> };
    unsafe { repack(from, width / GROUP, columns, to) }
}

#[unsafe(no_mangle)]
extern "C" fn quantized_bytes(rows: usize, width: usize) -> usize {
    rows.div_ceil(TILE) * (width / GROUP) * size_of::<Tile>()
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
    matrix: *const u8,
    width: usize,
    columns: usize,
    bias: *const v128,
    output: *mut v128,
    accumulate: bool,
    bits: usize,
) {
    let product = Product {
        tiles: unsafe { slice::from_raw_parts(input, rows.div_ceil(TILE) * (width / GROUP)) },
        bias: unsafe { optional(bias, columns) },
        output: pool::Shared::new(unsafe { floats_mut(output, rows * columns) }),
        rows,
        groups: width / GROUP,
        columns,
        accumulate,
    };
    // With few rows it is the reading of the weights that takes the time.
    let cost = rows.max(2) * COLUMNS * width;
    let (eight_bit, four_bit) = KERNELS[kernel];
    if bits == 4 {
        let matrix = unsafe { groups(matrix, width, columns) };
        pool::split(columns / COLUMNS, cost, |panels| four_bit(&product, matrix, panels));
    } else {
        let matrix = unsafe { groups(matrix, width, columns) };
        pool::split(columns / COLUMNS, cost, |panels| eight_bit(&product, matrix, panels));
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fold(
    query: *const f32,
    heads: usize,
    matrix: *const u8,
    width: usize,
    columns: usize,
    output: *mut v128,
    bits: usize,
) {
    let query = unsafe { slice::from_raw_parts(query, columns) };
    let output = unsafe { floats_mut(output, heads * width) };
    if bits == 4 {
        fold::fold::<FourBit>(query, heads, unsafe { groups(matrix, width, columns) }, output);
    } else {
        fold::fold::<EightBit>(query, heads, unsafe { groups(matrix, width, columns) }, output);
    }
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
extern "C" fn attention_bytes(
    query_count: usize,
    key_count: usize,
    heads: usize,
    head_size: usize,
) -> usize {
    heads * prompt_attention::room(query_count, key_count, head_size) * size_of::<Across>()
}

/// `space` has [`attention_bytes`], or is null if those are none.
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
    space: *mut Across,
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
        size: head_size / LANES,
        scale,
        causal,
    };
    let output = unsafe { floats_mut(output, query_count * width) };
    if space.is_null() {
        return attention::attend(&operation, output);
    }
    let len = heads * prompt_attention::room(query_count, key_count, head_size);
    prompt_attention::attend(&operation, unsafe { slice::from_raw_parts_mut(space, len) }, output);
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
