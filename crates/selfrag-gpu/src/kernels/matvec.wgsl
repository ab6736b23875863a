// A workgroup makes 8 columns of one row. Eight threads share a column, and read it side by side.

var<workgroup> partial: array<f32, 64>;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) thread: u32) {
    let row = (p.input_row + tile.y) * p.width;
    var sum = 0.0;
    for (var part = thread % 8; part < p.width / 4; part += 8) {
        let w = sixteen_weights(tile.x * 8 + thread / 8, part);
        let x = row + part * 4;
        sum += dot(input[x], w[0]) + dot(input[x + 1], w[1])
            + dot(input[x + 2], w[2]) + dot(input[x + 3], w[3]);
    }
    partial[thread] = sum;
    workgroupBarrier();

    if thread < 2 {
        var sums = vec4f();
        for (var at = thread * 32; at < thread * 32 + 8; at++) {
            sums += vec4f(partial[at], partial[at + 8], partial[at + 16], partial[at + 24]);
        }
        store(tile.y, tile.x * 8 + thread * 4, sums);
    }
}
