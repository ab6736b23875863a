import { assets } from "#assets";
import { SelfRagError } from "../../error";
import { loadAsset } from "../assets";
import { NotLoaded } from "../faults";
import type { Pace } from "../pace";
import type { Job, Recognised, Reply, Request } from "./protocol";

export const NO_TEXT = "OCR found no text in it. If it has some, scan it more sharply.";

const ABORT_CHECK_MS = 50;

type Recognise = (job: Job) => Promise<Recognised>;

/**
 * A page takes seconds, so OCR has a thread of its own: questions are answered meanwhile, an abort
 * ends it at once, and its memory is given back after each file.
 */
export async function withOcr<T>(
  pace: Pace,
  pdf: Uint8Array | undefined,
  work: (recognise: Recognise) => Promise<T>,
): Promise<T> {
  if (!assets.spawnOcr) {
    const fault = "this runtime has no OCR. Index the file in Node or a browser.";
    return work(async () => ({ spans: [], height: 0, fault }));
  }
  const [tesseract, english, pdfium] = await abortable(
    Promise.all([loadAsset("tesseract"), loadAsset("english"), pdf && loadAsset("pdfium")]),
    pace,
  );
  let settle: (reply: Reply) => void = () => undefined;
  const thread = assets.spawnOcr((reply) => settle(reply));
  const ask = (request: Request) => {
    const reply = new Promise<Reply>((resolve) => (settle = resolve));
    thread.post(request);
    return abortable(reply, pace);
  };
  try {
    const started = await ask({
      setup: { tesseract, english, pdf: pdfium && { bytes: pdf!, pdfium } },
    });
    if ("error" in started) throw new NotLoaded("OCR", started.error);
    return await work(async (job) => {
      const reply = await ask({ job });
      if (!("error" in reply)) return reply.result!;
      const message = `OCR failed on it (${reply.error}). Save or scan it again.`;
      throw new SelfRagError("unreadable_file", message);
    });
  } finally {
    thread.end();
  }
}

async function abortable<T>(work: Promise<T>, pace: Pace): Promise<T> {
  let timer: ReturnType<typeof setInterval> | undefined;
  const aborted = new Promise<never>((_, reject) => {
    timer = setInterval(() => pace().catch(reject), ABORT_CHECK_MS);
  });
  return Promise.race([work, aborted]).finally(() => clearInterval(timer));
}
