// A workgroup copies the embedding of one word. Its input is a `Selection`, which starts with that.

@group(0) @binding(6) var<storage, read_write> output: array<vec4f>;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) row: vec3u, @builtin(local_invocation_index) thread: u32) {
    let word = u32(input[p.input_row + row.x].x);
    for (var depth = thread; depth < p.width; depth += 64) {
        output[row.x * p.width + depth] = unpack4x8snorm(bytes(0, word / 4, depth)[word % 4])
            * scales(0, word / 4, depth)[word % 4];
    }
}
