// The tiles of tile.wgsl in bytes: the input is rounded to 8 bits, 32 values to a scale.

// Two halves of a block for each row.
var<workgroup> input_tile: array<vec4u, 64>;
// By depth, then by quad.
var<workgroup> weight_tile: array<vec4u, 128>;
var<workgroup> input_scales: array<f32, 32>;
var<workgroup> weight_scales: array<vec4f, 16>;

fn round_half_block(thread: u32, first: u32) {
    var most = vec4f(1e-18);
    for (var at = first; at < first + 8; at++) {
        most = max(most, abs(input[at]));
    }
    let largest = max(max(most.x, most.y), max(most.z, most.w));
    let at = first + thread % 2 * 4;
    input_tile[thread] = vec4u(
        pack4x8snorm(input[at] / largest), pack4x8snorm(input[at + 1] / largest),
        pack4x8snorm(input[at + 2] / largest), pack4x8snorm(input[at + 3] / largest),
    );
    if thread % 2 == 0 {
        input_scales[thread / 2] = largest / (127.0 * 127.0);
    }
}

fn fill_tiles(thread: u32, first_row: u32, quad: u32, depth: u32) {
    if thread < 64 {
        round_half_block(thread, input_start(first_row + thread / 2) + depth);
    }
    weight_tile[thread] = bytes(0, quad, depth + thread / 16);
    if thread < 16 {
        weight_scales[thread] = scales(0, quad, depth);
    }
}

fn word_dots(x: u32, at: u32) -> vec4i {
    let w = weight_tile[at];
    return vec4i(
        dot4I8Packed(x, w.x), dot4I8Packed(x, w.y), dot4I8Packed(x, w.z), dot4I8Packed(x, w.w),
    );
}

fn half_dots(x: vec4u, at: u32) -> vec4i {
    return word_dots(x.x, at) + word_dots(x.y, at + 16) + word_dots(x.z, at + 32)
        + word_dots(x.w, at + 48);
}

fn block_dots(row: u32, quad: u32) -> vec4f {
    let sums = half_dots(input_tile[2 * row], quad) + half_dots(input_tile[2 * row + 1], quad + 64);
    return input_scales[row] * weight_scales[quad] * vec4f(sums);
}

fn multiply_tiles(row: u32, quad: u32) -> mat4x4f {
    return mat4x4f(
        block_dots(row, quad), block_dots(row + 1, quad),
        block_dots(row + 2, quad), block_dots(row + 3, quad),
    );
}
