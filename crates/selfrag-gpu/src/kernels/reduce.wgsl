// Sums and maxima over a workgroup. Every thread must call them, and every thread gets the result.

const THREADS = 64u;
const LOWEST = -3e38;

var<workgroup> offered: array<f32, THREADS>;

fn offer(thread: u32, value: f32) {
    workgroupBarrier();
    offered[thread] = value;
    workgroupBarrier();
}

fn four_offers(at: u32) -> vec4f {
    return vec4f(offered[at], offered[at + 1], offered[at + 2], offered[at + 3]);
}

fn total(thread: u32, value: f32) -> f32 {
    offer(thread, value);
    var sums = vec4f();
    for (var at = 0u; at < THREADS; at += 4) {
        sums += four_offers(at);
    }
    return sums.x + sums.y + sums.z + sums.w;
}

fn highest(thread: u32, value: f32) -> f32 {
    offer(thread, value);
    var most = vec4f(LOWEST);
    for (var at = 0u; at < THREADS; at += 4) {
        most = max(most, four_offers(at));
    }
    return max(max(most.x, most.y), max(most.z, most.w));
}
