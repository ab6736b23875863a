// Some drivers' tanh overflows to NaN, so this is its logistic form, with a bounded power.
fn gelu(x: vec4f) -> vec4f {
    let power = clamp(-1.595769 * (x + 0.044715 * x * x * x), vec4f(-40.0), vec4f(40.0));
    return x / (1.0 + exp(power));
}
