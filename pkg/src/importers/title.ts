import type { Block } from "./document";

/** What programs and templates put in the title field when the author left it alone. */
const PLACEHOLDERS = [
  /^(anonymous|unknown|unspecified|none|null|undefined|n\/a|blank|default|normal|no (title|subject|name))$/,
  /^(untitled|new|blank|my|word|excel|powerpoint)?[ _-]?(document|doc|presentation|spreadsheet|(work)?book|sheet|slide|page|title)?[ _-]?\d{0,2}$/,
  /^((insert|type|enter|add|your) )?(the )?((document|page|presentation) )?title( goes)?( here)?$/,
  /^(sans (titre|nom)|ohne titel|unbenannt|sin t[ií]tulo|sem t[ií]tulo|senza titolo|naamloos|без названия|無題|无标题|제목 없음) ?\d*$/,
  /^(powerpoint-präsentation|présentation powerpoint|presentación de powerpoint|dokument ?\d*|documento ?\d*)$/,
  /^(microsoft (word|excel|powerpoint) - |about:|(https?|file):\/\/|[a-z]:\\|\{\{|click to (add|edit) )/,
  /\.(docx?|dotx?|xlsx?|pptx?|od[tsp]|rtf|pdf|txt|html?|tex|dvi|indd|qxd|tmp|jpe?g|png|tiff?|e?ps)$/,
  /^(camscanner|adobe scan|scanned (document|image|by|with|from))|^(scan|img|s?km)\w{0,8}[ _-]?\d{4,}|^[\da-f-]{16,}$|\uFFFD/,
];

export function isPlaceholder(title: string): boolean {
  const bare = title.toLowerCase().replace(/^[([<]|[)\]>]$/g, "");
  return !/[\p{L}\p{N}]/u.test(bare) || PLACEHOLDERS.some((pattern) => pattern.test(bare));
}

/** The stated title, or else the only top heading. Without either, the file's name serves. */
export function titleOf(stated: string | undefined, blocks: Block[]): string | undefined {
  const [first, second] = blocks.filter(({ level }) => level === 1);
  const sole = first === blocks[0] && !second ? first?.text : undefined;
  return [stated, sole].find((title) => title && !isPlaceholder(title));
}

/** Puts what is said of the whole document at its start, but under its title. */
export function withPreface(blocks: Block[], preface: Block[]): Block[] {
  const start = blocks[0]?.level === 1 ? 1 : 0;
  return [...blocks.slice(0, start), ...preface, ...blocks.slice(start)];
}
