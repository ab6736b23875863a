/**
 * pdf.js gives what it could read of a damaged page, with no sign that more was there. The build
 * makes it call `noteDamage` (`tools/pdf-assets.js`).
 */
let wasNoted = false;

export function noteDamage(): void {
  wasNoted = true;
}

/** Whether anything was passed over since the last call. */
export function takeDamage(): boolean {
  const result = wasNoted;
  wasNoted = false;
  return result;
}
