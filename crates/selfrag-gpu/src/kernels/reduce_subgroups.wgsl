// As reduce.wgsl, with one offer from each subgroup. It takes a subgroup's threads to be
// neighbours, which WebGPU does not promise: the start-up check finds a device where they are not.

const THREADS = 64u;
const LOWEST = -3e38;

var<workgroup> offered: array<f32, THREADS>;

// Gives the number of offers.
fn offer(thread: u32, value: f32) -> u32 {
    let size = subgroupAdd(1u);
    workgroupBarrier();
    if thread % size == 0 {
        offered[thread / size] = value;
    }
    workgroupBarrier();
    return THREADS / size;
}

fn total(thread: u32, value: f32) -> f32 {
    let count = offer(thread, subgroupAdd(value));
    var sum = 0.0;
    for (var at = 0u; at < count; at++) {
        sum += offered[at];
    }
    return sum;
}

fn highest(thread: u32, value: f32) -> f32 {
    let count = offer(thread, subgroupMax(value));
    var most = LOWEST;
    for (var at = 0u; at < count; at++) {
        most = max(most, offered[at]);
    }
    return most;
}
