import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Box, Drawing, Order } from "./pdf-drawing";

/** Enough to zoom in on a phone. */
const LEAST_PIXELS = 1400;

interface Props extends Omit<Order, "pixels"> {
  onFail(reason: string): void;
}

/** The page as it was printed, with the quote marked on it. */
export function PdfPage({ file, page, quote, before, onFail }: Props) {
  const wanted = useSignal(page);
  const drawn = useSignal<Drawing | undefined>(undefined);
  const worker = useRef<Worker>(null);
  const [sheet, canvas] = [useRef<HTMLDivElement>(null), useRef<HTMLCanvasElement>(null)];

  useEffect(() => {
    const drawer = (worker.current = new Worker("pdf-drawing.js", { type: "module" }));
    drawer.onmessage = ({ data }: MessageEvent<Drawing | string>) =>
      typeof data === "string" ? onFail(data) : (drawn.value = data);
    drawer.onerror = () => onFail("what draws it did not load. Check the connection");
    return () => drawer.terminate();
  }, []);

  useEffect(() => {
    const pixels = Math.max(LEAST_PIXELS, (sheet.current?.clientWidth ?? 0) * devicePixelRatio);
    const marking = wanted.value === page && { quote, before };
    worker.current?.postMessage({ file, page: wanted.value, pixels, ...marking } satisfies Order);
  }, [wanted.value]);

  const { image, marks = [], pages = 0 } = drawn.value ?? {};
  useLayoutEffect(() => {
    if (image) canvas.current?.getContext("2d")?.putImageData(image, 0, 0);
    const mark = sheet.current?.querySelector("mark");
    (mark ?? sheet.current)?.scrollIntoView({ block: mark ? "center" : "start" });
  }, [drawn.value]);

  const turn = (by: number) => (wanted.value += by);
  const isUnmarked = quote && drawn.value?.page === page && marks.length === 0;
  return (
    <>
      {quote && <blockquote class={isUnmarked ? "unmarked" : "unseen"}>{quote}</blockquote>}
      <div class="text pages" tabIndex={0} role="region" aria-label={`Page ${wanted.value}`}>
        {!drawn.value && <p class="activity">Drawing the page…</p>}
        <div class="sheet" ref={sheet}>
          {image && <canvas ref={canvas} width={image.width} height={image.height} />}
          {image && marks.map((box, index) => <mark key={index} style={placeOf(box, image)} />)}
        </div>
      </div>
      <div class="row paging">
        <button disabled={wanted.value <= 1} onClick={() => turn(-1)}>
          Previous
        </button>
        <p class="note" role="status">
          Page {wanted.value}
          {pages > 0 && ` of ${pages}`}
        </p>
        <button disabled={wanted.value >= pages} onClick={() => turn(1)}>
          Next
        </button>
      </div>
    </>
  );
}

function placeOf({ left, top, right, bottom }: Box, { width, height }: ImageData) {
  const share = (pixels: number, of: number) => `${(100 * pixels) / of}%`;
  return {
    left: share(left, width),
    top: share(top, height),
    width: share(right - left, width),
    height: share(bottom - top, height),
  };
}
