/** A browser reads a download's URL some time after the click. */
const DOWNLOAD_MS = 60_000;

export function saveFile(download: string, file: Blob): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}
