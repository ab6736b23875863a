// A workgroup makes 32 rows by 64 columns, 32 weights deep at a time; a thread makes 4 by 4.

// By row, then by depth.
var<workgroup> input_tile: array<vec4f, 256>;
// By depth, then by column.
var<workgroup> weight_tile: array<Tiled, 512>;

@compute @workgroup_size(128)
fn main(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) thread: u32) {
    let first_row = tile.y * 32;
    let first_column = tile.x * 64;
    let row = thread / 16 * 4;
    let column = thread % 16 * 4;
    var sums = mat4x4f();
    for (var depth = 0u; depth < p.width; depth += 8) {
        for (var at = thread; at < 256; at += 128) {
            let source = p.input_row + min(first_row + at / 8, p.rows - 1);
            input_tile[at] = input[source * p.width + depth + at % 8];
        }
        let source = min(first_column + thread / 2, p.columns - 1);
        let unpacked = sixteen_weights(source, depth / 4 + thread % 2);
        let into = thread % 2 * 256 + thread / 2;
        weight_tile[into] = Tiled(unpacked[0]);
        weight_tile[into + 64] = Tiled(unpacked[1]);
        weight_tile[into + 128] = Tiled(unpacked[2]);
        weight_tile[into + 192] = Tiled(unpacked[3]);
        workgroupBarrier();

        for (var step = 0u; step < 8; step++) {
            let w = step * 64 + column;
            let columns = mat4x4f(
                vec4f(weight_tile[w]), vec4f(weight_tile[w + 1]),
                vec4f(weight_tile[w + 2]), vec4f(weight_tile[w + 3]),
            );
            let x = row * 8 + step;
            sums += mat4x4f(
                input_tile[x] * columns, input_tile[x + 8] * columns,
                input_tile[x + 16] * columns, input_tile[x + 24] * columns,
            );
        }
        workgroupBarrier();
    }
    store(first_row + row, first_column + column, sums[0]);
    store(first_row + row + 1, first_column + column, sums[1]);
    store(first_row + row + 2, first_column + column, sums[2]);
    store(first_row + row + 3, first_column + column, sums[3]);
}
