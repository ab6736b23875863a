/** The OCR thread's side. */
import { messageOf } from "../../error";
import type { Job, Recognised, Reply, Request, Setup } from "./protocol";
import { recognise } from "./recognise";
import { Renderer } from "./render";
import { Tesseract } from "./tesseract";

/** In points. A picture has no size of its own, so it is taken for a sheet of A4. */
const LONGER_SIDE = 842;

export function serveOcr(reply: (reply: Reply) => void): (request: Request) => Promise<void> {
  let run: (job: Job) => Promise<Recognised>;
  return async (request) => {
    try {
      if ("setup" in request) run = await start(request.setup);
      reply("job" in request ? { result: await run(request.job) } : {});
    } catch (error) {
      reply({ error: messageOf(error) });
    }
  };
}

async function start({ tesseract, english, pdf }: Setup) {
  const engine = await Tesseract.start(tesseract, english);
  const renderer = pdf && (await Renderer.open(pdf.pdfium, pdf.bytes));
  // Slides share a background, which is read once.
  const known = new Map<string, Recognised>();
  return async (job: Job): Promise<Recognised> => {
    if ("picture" in job) {
      const { picture, ...shape } = job;
      return recognise(engine, {
        file: picture,
        ...shape,
        scale: Math.max(job.width, job.height) / LONGER_SIDE,
      });
    }
    const picture = renderer!.render(job.page, job.withText);
    if (typeof picture === "string") return { spans: [], height: 0, fault: picture };
    const hash = await crypto.subtle.digest("SHA-256", picture.file as Uint8Array<ArrayBuffer>);
    const key = new Uint32Array(hash).join();
    if (!known.has(key)) known.set(key, recognise(engine, picture));
    return known.get(key)!;
  };
}
