import type { Document } from "domhandler";
import { Parser } from "parse5";
import { adapter, type Htmlparser2TreeAdapterMap } from "parse5-htmlparser2-tree-adapter";
import { checkTree } from "../limits";
import { inChunks, type Pace } from "../pace";

/** `html` and `body`, which the parser supplies. */
const IMPLIED_DEPTH = 2;

/** Parses as a browser does. Pages written by hand rely on how it mends their tables. */
export async function parseHtml(html: string, pace: Pace): Promise<Document> {
  let [elements, depth] = [0, -IMPLIED_DEPTH];
  const parser = new Parser<Htmlparser2TreeAdapterMap>({
    treeAdapter: {
      ...adapter,
      createElement(...element) {
        checkTree(++elements, depth);
        return adapter.createElement(...element);
      },
      onItemPush: () => checkTree(elements, ++depth),
      onItemPop: () => void depth--,
    },
  });
  await inChunks(html, pace, (chunk) => parser.tokenizer.write(chunk, false));
  parser.tokenizer.write("", true);
  return parser.document;
}
