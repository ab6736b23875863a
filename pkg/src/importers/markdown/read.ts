import MarkdownIt from "markdown-it";
import { tidy } from "../blocks";
import { decodeText } from "../decode";
import type { ImportedDocument, SourceFile } from "../document";
import { readPage } from "../html/page";
import {
  limitPieces,
  MAX_MARKDOWN_NESTING as MAX_NESTING,
  MAX_MARKDOWN_PIECES,
  nestedTooDeeply,
} from "../limits";
import type { Pace } from "../pace";
import { asPeopleWrite } from "./dialect";

/** YAML or TOML. It opens with a key or a comment, which tells it from a rule above prose. */
const FRONT_MATTER = /^(---|\+\+\+) *\n((?:#.*\n)*[\w"' -]+[:=][^]*?)\n(?:\1|\.\.\.) *(?:\n|$)/;

const markdown = new MarkdownIt({ html: true, maxNesting: MAX_NESTING }).use(asPeopleWrite);

export async function read({ bytes }: SourceFile, pace: Pace): Promise<ImportedDocument> {
  const source = decodeText(bytes);
  limitPieces(source, /[\n|]/g, MAX_MARKDOWN_PIECES, "lines and table cells");
  const [frontMatter = "", , fields = ""] = FRONT_MATTER.exec(source) ?? [];
  const tokens = markdown.parse(source.slice(frontMatter.length), {});
  // Past its limit the parser drops text without a word.
  if (tokens.some(({ level }) => level >= MAX_NESTING - 1)) throw nestedTooDeeply(MAX_NESTING);

  const { blocks } = await readPage(markdown.renderer.render(tokens, markdown.options, {}), pace);
  const stated = /^title *[:=] *(["']?)([^>|\n].*)\1 *$/m.exec(fields)?.[2];
  return { ...(stated && { title: tidy(stated) }), blocks };
}
