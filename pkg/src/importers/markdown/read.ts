import MarkdownIt from "markdown-it";
import { decodeText } from "../decode";
import type { ImportedDocument, SourceFile } from "../document";
import { readTree } from "../html/content";
import {
  limitPieces,
  MAX_MARKDOWN_NESTING as MAX_NESTING,
  MAX_MARKDOWN_PIECES,
  nestedTooDeeply,
} from "../limits";
import { parseMarkup } from "../markup";
import type { Pace } from "../pace";
import { withPreface } from "../title";
import { asPeopleWrite } from "./dialect";
import { frontMatterOf } from "./front-matter";

const markdown = new MarkdownIt({ html: true, breaks: true, maxNesting: MAX_NESTING }).use(
  asPeopleWrite,
);

export async function read({ bytes }: SourceFile, pace: Pace): Promise<ImportedDocument> {
  const source = decodeText(bytes);
  limitPieces(source, /[\n|]/g, MAX_MARKDOWN_PIECES, "lines and table cells");
  const { length, title, dated, fields } = frontMatterOf(source);
  const tokens = markdown.parse(source.slice(length), {});
  // Past its limit the parser drops text without a word.
  if (tokens.some(({ level }) => level >= MAX_NESTING - 1)) throw nestedTooDeeply(MAX_NESTING);

  const html = markdown.renderer.render(tokens, markdown.options, {});
  const { blocks } = await readTree(await parseMarkup(html, pace), pace);
  return { title, dated, blocks: withPreface(blocks, fields) };
}
