import { lockedWithPassword } from "../faults";
import { Package } from "../office/package";
import type { Pace } from "../pace";
import { firstNamed } from "../tree";

export async function openDocument(bytes: Uint8Array, pace: Pace): Promise<Package> {
  const file = await Package.open(bytes, pace);
  const manifest = await file.optional("META-INF/manifest.xml");
  if (firstNamed(manifest, "manifest:encryption-data")) throw lockedWithPassword();
  return file;
}
