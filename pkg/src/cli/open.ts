import { type OpenOptions, SelfRag } from "../index";
import { showProgress } from "./progress";

export interface ModelOptions {
  model: string;
  threads?: number;
  /** The default shows it on standard error. */
  onProgress?: OpenOptions["onProgress"];
}

/** Opens `SelfRag` as every command does, and closes it whatever `work` comes to. */
export async function withSelfRag<T>(
  options: ModelOptions & Pick<OpenOptions, "library" | "signal">,
  work: (rag: SelfRag) => Promise<T>,
  preload: OpenOptions["preload"] = false,
): Promise<T> {
  const { model, threads, library, signal, onProgress = showProgress } = options;
  const settings = { model, threads, library, copy: true, preload, signal };
  const rag = await SelfRag.open({ ...settings, onProgress });
  try {
    return await work(rag);
  } finally {
    await rag.close();
  }
}
