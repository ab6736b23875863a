/** Whether it is meant as an http(s) URL, and so is no path or name, even if it is malformed. */
export function hasWebScheme(text: string): boolean {
  return /^https?:\/\//i.test(text);
}

export function isWebUrl(text: unknown): boolean {
  return typeof text === "string" && hasWebScheme(text) && URL.canParse(text);
}
