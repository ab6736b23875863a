import { type OpenOptions, SelfRag } from "../index";
import { showProgress } from "./progress";

export interface ModelOptions {
  model: string;
  threads?: number;
}

/** Opens `SelfRag` as every command does, and closes it whatever `work` comes to. */
export async function withSelfRag<T>(
  { model, threads, library, signal }: ModelOptions & Pick<OpenOptions, "library" | "signal">,
  work: (rag: SelfRag) => Promise<T>,
  preload: OpenOptions["preload"] = false,
): Promise<T> {
  const settings = { model, threads, library, copy: true, preload, signal };
  const rag = await SelfRag.open({ ...settings, onProgress: showProgress });
  try {
    return await work(rag);
  } finally {
    await rag.close();
  }
}
