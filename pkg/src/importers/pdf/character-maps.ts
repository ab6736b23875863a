import { unzipSync } from "fflate";
import { loadAsset } from "../assets";

/** Adobe's predefined character maps, which Chinese, Japanese and Korean fonts name and do not embed. */
export class CharacterMaps {
  #archive?: Promise<Uint8Array>;
  #failure?: unknown;

  /** For pdf.js, which makes one and asks it for each file that it needs. */
  readonly factory = factoryOf(async (filename) => {
    const archive = await (this.#archive ??= loadAsset("cmaps")).catch((error: unknown) => {
      throw (this.#failure = error);
    });
    return unzipSync(archive, { filter: ({ name }) => name === filename })[filename];
  });

  /** pdf.js would go on without the text. */
  check(): void {
    if (this.#failure) throw this.#failure;
  }
}

function factoryOf(mapNamed: (filename: string) => Promise<Uint8Array | undefined>) {
  return class {
    async fetch({ kind, filename }: { kind: string; filename: string }): Promise<Uint8Array> {
      const bytes = kind === "cMapUrl" && (await mapNamed(filename));
      if (!bytes) throw new Error(`There is no ${filename}.`);
      return bytes;
    }
  };
}
