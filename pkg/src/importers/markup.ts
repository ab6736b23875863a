import { type Document, DomHandler, type Element, isTag, type ParentNode } from "domhandler";
import { Parser, type ParserOptions } from "htmlparser2";
import { MAX_ELEMENTS, MAX_NESTING, nestedTooDeeply, overLimit } from "./limits";
import type { Pace } from "./pace";

const CHUNK_LENGTH = 64 * 1024;

class BoundedDomHandler extends DomHandler {
  private elements = 0;

  override onopentag(name: string, attributes: Record<string, string>): void {
    if (this.tagStack.length > MAX_NESTING) throw nestedTooDeeply(MAX_NESTING);
    if (++this.elements > MAX_ELEMENTS) throw overLimit(MAX_ELEMENTS, "elements");
    super.onopentag(name, attributes);
  }
}

/** Parses HTML, or XML with `xmlMode`, a chunk at a time. */
export async function parseMarkup(
  markup: string,
  pace: Pace,
  options?: ParserOptions,
): Promise<Document> {
  const handler = new BoundedDomHandler();
  const parser = new Parser(handler, options);
  for (let start = 0; start < markup.length; start += CHUNK_LENGTH) {
    parser.write(markup.slice(start, start + CHUNK_LENGTH));
    await pace(Math.min(start + CHUNK_LENGTH, markup.length), markup.length);
  }
  parser.end();
  return handler.root;
}

export function childrenNamed(
  parent: ParentNode | null | undefined,
  ...names: string[]
): Element[] {
  return parent?.children.filter(isTag).filter((child) => names.includes(child.name)) ?? [];
}
