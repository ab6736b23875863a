/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {number} probability */
export function percent(probability) {
  return `${Math.round(probability * 100)}%`;
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

export const BACKENDS = { webgpu: "WebGPU", cpu: "the CPU" };

export const VERDICTS = {
  full: { sign: "✓", label: "Supported" },
  partial: { sign: "◐", label: "Partly supported" },
  none: { sign: "✕", label: "Not supported" },
  unchecked: { sign: "?", label: "Not checked against your documents" },
};
