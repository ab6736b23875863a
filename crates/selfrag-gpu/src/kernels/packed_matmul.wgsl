// The tiles of matmul.wgsl in bytes: the input is rounded to 8 bits, 32 values to a scale.

// Two halves of a block for each row, and for each column.
var<workgroup> input_tile: array<vec4u, 64>;
var<workgroup> weight_tile: array<vec4u, 128>;
var<workgroup> input_scales: array<f32, 32>;
var<workgroup> weight_scales: array<f32, 64>;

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

fn half_dot(a: vec4u, b: vec4u) -> i32 {
    return dot4I8Packed(a.x, b.x) + dot4I8Packed(a.y, b.y) + dot4I8Packed(a.z, b.z)
        + dot4I8Packed(a.w, b.w);
}

fn block_dot(row: u32, column: u32) -> f32 {
    let sum = half_dot(input_tile[2 * row], weight_tile[2 * column])
        + half_dot(input_tile[2 * row + 1], weight_tile[2 * column + 1]);
    return f32(sum) * weight_scales[column];
}

fn four_columns(row: u32, column: u32) -> vec4f {
    return input_scales[row] * vec4f(
        block_dot(row, column), block_dot(row, column + 1),
        block_dot(row, column + 2), block_dot(row, column + 3),
    );
}

@compute @workgroup_size(128)
fn main(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) thread: u32) {
    let first_row = tile.y * 32;
    let first_column = tile.x * 64;
    let row = thread / 16 * 4;
    let column = thread % 16 * 4;
    var sums = mat4x4f();
    for (var depth = 0u; depth < p.width; depth += 8) {
        if thread < 64 {
            let source = p.input_row + min(first_row + thread / 2, p.rows - 1);
            round_half_block(thread, source * p.width + depth);
        }
        let at = (min(first_column + thread / 2, p.columns - 1) * p.width + depth) / 4;
        weight_tile[thread] = weights[at + thread % 2];
        if thread % 2 == 0 {
            weight_scales[thread / 2] = scales[at / 2];
        }
        workgroupBarrier();
        sums += mat4x4f(
            four_columns(row, column), four_columns(row + 1, column),
            four_columns(row + 2, column), four_columns(row + 3, column),
        );
        workgroupBarrier();
    }
    store(first_row + row, first_column + column, sums[0]);
    store(first_row + row + 1, first_column + column, sums[1]);
    store(first_row + row + 2, first_column + column, sums[2]);
    store(first_row + row + 3, first_column + column, sums[3]);
}
