// A workgroup makes 32 rows by 64 columns, 32 weights deep at a time; a thread makes 4 by 4.

@group(0) @binding(6) var<storage, read_write> output: array<vec4f>;

fn store(row: u32, quad: u32, sums: vec4f) {
    if row >= p.rows || quad >= p.columns / 4 {
        return;
    }
    let at = (p.output_rows.x + row) * (p.columns / 4) + quad;
    var result = sums;
    if p.has_bias != 0 {
        result += bias_or_gain[quad];
    }
    if p.accumulate != 0 {
        result += output[at];
    }
    output[at] = result;
}

@compute @workgroup_size(128)
fn main(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) thread: u32) {
    let row = thread / 16 * 4;
    let quad = tile.x * 16 + thread % 16;
    var sums = mat4x4f();
    for (var depth = 0u; depth < p.width; depth += 8) {
        fill_tiles(thread, tile.y * 32, min(quad, p.columns / 4 - 1), depth);
        workgroupBarrier();
        sums += multiply_tiles(row, thread % 16);
        workgroupBarrier();
    }
    store(tile.y * 32 + row, quad, sums[0]);
    store(tile.y * 32 + row + 1, quad, sums[1]);
    store(tile.y * 32 + row + 2, quad, sums[2]);
    store(tile.y * 32 + row + 3, quad, sums[3]);
}

// Rows past the end repeat the last one.
fn input_start(row: u32) -> u32 {
    return (p.input_row + min(row, p.rows - 1)) * p.width;
}
