import { asPrinted } from "../decode";
import type { Block } from "../document";
import { readTree } from "../html/content";
import { parseHtml } from "../html/parse";
import { loaded } from "../faults";
import type { Pace } from "../pace";
import { runsOf } from "../runs";
import { textBlocks } from "../text";
import { isReply, type Message } from "./message";

/** What a mail's program writes above the mail that it cites, in the commonest languages. */
const ATTRIBUTION =
  /^(On|Am|Le|El|Il|Op|Em) .*\d.*\b(wrote|a écrit|escribió|ha scritto|escreveu|(schrieb|schreef)\b.*) ?:$/;
const SEPARATOR = /^(-{2,} ?(original|forwarded) message ?-{2,}|begin forwarded message:)/i;
const SENDER = /^(From|Von|De|Van): /;
const DATED = /(^| )(Sent|Date|Gesendet|Envoyé ?|Enviado( el)?|Verzonden): /;
const SENT = / (Sent|Gesendet|Envoyé ?|Enviado( el)?|Verzonden): /;
const SUBJECT = / (Subject|Betreff|Objet ?|Asunto|Assunto|Onderwerp):/;
const FIELD = /^(From|Sent|Date|To|Cc|Subject|Reply-To|Von|Gesendet|An|Betreff): /;
/** Before a figure, it may mean "more than". */
const QUOTE_MARK = /^>(?! ?[=\d\p{Sc}])/mu;
const LONGEST_ATTRIBUTION = 400;
const MOST_FIELDS = 6;

/** A stretch of a mail: its writer's own, or what it cites from an earlier one. */
export interface Section {
  blocks: Block[];
  /** Of a citation: the lines that say whose it is, or none. */
  attribution?: Block[];
}

interface Line {
  block: Block;
  isCited: boolean;
}

export async function sectionsOf(message: Message, pace: Pace): Promise<Section[]> {
  const lines = await linesOf(message, pace);
  const sections: Section[] = [];
  const withinCitation = new Set<Section>();
  // Outlook marks no citation: all that follows its attribution is one.
  let isUnmarked = false;
  for (const [i, { block, isCited }] of lines.entries()) {
    const open = sections.at(-1);
    const isFresh = open?.attribution !== undefined && open.blocks.length === 0;
    if (isFresh && isNewField(block, open.attribution!)) open.attribution!.push(block);
    else if (isAttribution(lines.slice(i, i + MOST_FIELDS), message)) {
      sections.push({ blocks: [], attribution: [block] });
      if (isCited || isUnmarked) withinCitation.add(sections.at(-1)!);
    } else {
      if (isFresh && !isCited) isUnmarked = true;
      const cites = isCited || isUnmarked;
      if (open && cites === (open.attribution !== undefined)) open.blocks.push(block);
      else sections.push({ blocks: [block], attribution: cites ? [] : undefined });
    }
  }
  // An attribution of nothing is text like any other.
  return sections.map((section) =>
    section.blocks.length > 0
      ? section
      : { blocks: section.attribution!, attribution: withinCitation.has(section) ? [] : undefined },
  );
}

/** A second "From:" is the first line of the cited mail. */
function isNewField({ text }: Block, attribution: Block[]): boolean {
  const label = FIELD.exec(text)?.[0];
  return label !== undefined && !attribution.some((line) => ` ${line.text}`.includes(` ${label}`));
}

function isAttribution(near: Line[], message: Message): boolean {
  const { text } = near[0]!.block;
  if (text.length > LONGEST_ATTRIBUTION) return false;
  if (ATTRIBUTION.test(text) || SEPARATOR.test(text)) return true;
  if (!SENDER.test(text)) return false;
  // A ticket, a transfer and a memo have a "From:" and a "Date:" too.
  const [own = []] = runsOf(near, (_, { block }) => !SENDER.test(block.text));
  const fields = own.map(({ block }) => block.text).join(" ");
  const hasSubject = SUBJECT.test(fields);
  if (!isReply(message)) return hasSubject && SENT.test(fields);
  return DATED.test(fields) && (hasSubject || /\w@\w/.test(text));
}

async function linesOf(message: Message, pace: Pace): Promise<Line[]> {
  const { body } = message;
  if ("rtf" in body) {
    const { read } = await loaded(import("../rtf/read"), "the rtf importer");
    const { blocks } = await read({ bytes: body.rtf }, pace);
    return blocks.map((block) => ({ block, isCited: false }));
  }
  if ("html" in body) {
    const { blocks, quoted } = await readTree(await parseHtml(body.html, pace), pace);
    return blocks.map((block) => ({ block, isCited: quoted.has(block) }));
  }
  const cites = isReply(message) || QUOTE_MARK.test(body.text);
  const marksOf = (line: string) => (cites ? /^(> ?)*/.exec(line)![0] : "");
  const depthOf = (line: string) => marksOf(line).replaceAll(" ", "").length;
  const lines: Line[][] = [];
  for (const run of runsOf(asPrinted(body.text).split("\n"), (a, b) => depthOf(a) === depthOf(b))) {
    const text = run.map((line) => line.slice(marksOf(line).length)).join("\n");
    // An attribution is often wrapped, and must not run on from the line above.
    const parted = text
      .replace(/^(On .*\d.*)\n(.{0,80}wrote:)$/gm, "$1 $2")
      .replace(/^On .*wrote:$|^-{2,}.*-{2,}$/gm, "\n$&\n");
    const blocks = await textBlocks(parted, pace);
    lines.push(blocks.map((block) => ({ block, isCited: depthOf(run[0]) > 0 })));
  }
  return lines.flat();
}
