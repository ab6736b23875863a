// The tiles of tile.wgsl in floating point.

// By row, then by depth.
var<workgroup> input_tile: array<vec4f, 256>;
// By depth, then by column of a quad, then by quad.
var<workgroup> weight_tile: array<Tiled, 512>;

fn fill_tiles(thread: u32, first_row: u32, quad: u32, depth: u32) {
    for (var at = thread; at < 256; at += 128) {
        input_tile[at] = input[input_start(first_row + at / 8) + depth + at % 8];
    }
    let columns = unpacked(bytes(0, quad, depth + thread / 16));
    let scale = scales(0, quad, depth);
    let into = thread / 16 * 64 + thread % 16;
    weight_tile[into] = Tiled(columns[0] * scale.x);
    weight_tile[into + 16] = Tiled(columns[1] * scale.y);
    weight_tile[into + 32] = Tiled(columns[2] * scale.z);
    weight_tile[into + 48] = Tiled(columns[3] * scale.w);
}

fn multiply_tiles(row: u32, quad: u32) -> mat4x4f {
    var sums = mat4x4f();
    for (var depth = 0u; depth < 8; depth++) {
        let w = depth * 64 + quad;
        let columns = mat4x4f(
            vec4f(weight_tile[w]), vec4f(weight_tile[w + 16]),
            vec4f(weight_tile[w + 32]), vec4f(weight_tile[w + 48]),
        );
        let x = row * 8 + depth;
        sums += mat4x4f(
            input_tile[x] * columns, input_tile[x + 8] * columns,
            input_tile[x + 16] * columns, input_tile[x + 24] * columns,
        );
    }
    return sums;
}
