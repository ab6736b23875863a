import { type Document, DomHandler, type Element } from "domhandler";
import { Parser, type ParserOptions } from "htmlparser2";
import { checkTree } from "./limits";
import { inChunks, type Pace } from "./pace";
import { localName } from "./tree";

export interface MarkupOptions extends ParserOptions {
  /** Drops namespace prefixes from the names of elements, for formats whose writers vary them. */
  localNames?: boolean;
  /** Sees each element as it closes. One that it takes is left out of the tree, to save memory. */
  take?: (element: Element) => boolean;
}

class BoundedDomHandler extends DomHandler {
  /** The count of elements in the tree, and what it was as each open one began. */
  private elements = 0;
  private readonly counts: number[] = [];

  constructor(private readonly markup: MarkupOptions) {
    super();
  }

  override onopentag(name: string, attributes: Record<string, string>): void {
    this.counts.push(this.elements);
    checkTree(++this.elements, this.tagStack.length);
    super.onopentag(this.markup.localNames ? localName(name) : name, attributes);
  }

  override onclosetag(): void {
    const closed = this.tagStack.at(-1) as Element;
    const before = this.counts.pop()!;
    super.onclosetag();
    if (!this.markup.take?.(closed)) return;
    closed.parent!.children.pop();
    if (closed.prev) closed.prev.next = null;
    this.elements = before;
  }
}

/** Parses XML with `xmlMode`, or HTML whose tags are in order, a chunk at a time. */
export async function parseMarkup(
  markup: string,
  pace: Pace,
  options: MarkupOptions = {},
): Promise<Document> {
  const handler = new BoundedDomHandler(options);
  const parser = new Parser(handler, options);
  await inChunks(markup, pace, (chunk) => parser.write(chunk));
  parser.end();
  return handler.root;
}
