import { tidy } from "../blocks";
import type { Block, Enclosure } from "../document";
import { admit, checkSpent, joined, lengthOf, type Part, readEnclosed, under } from "../enclosed";
import { withoutTypedMarks } from "../note-marks";
import type { Pace } from "../pace";
import { withRows } from "../tables/typed";
import { withTicksInWords } from "../ticks";
import { type Section, sectionsOf } from "./body";
import { mailbox, type Message } from "./message";
import { unreadFigures } from "./pictures";
import { Threads } from "./thread";

const UNDECODED = /\uFFFD/g;

interface Letter {
  subject: string;
  heading: string;
  header: Block[];
  sections: Section[];
  attachments: Part[];
}

/** Turns one mail, or all those of a mailbox, into blocks. */
export class Letters {
  private readonly letters: Letter[] = [];
  private readonly threads = new Threads();

  constructor(
    private readonly enclosure: Enclosure,
    private readonly pace: Pace,
  ) {}

  /** `name` tells a mail from the others of its mailbox. */
  async add(message: Message, name?: string): Promise<void> {
    const { from, to, cc, date } = message;
    const subject = legible(message.subject);
    const sender = legible(from.name || from.address || "");
    const origin = [sender && `from ${sender}`, /\d{1,2} \w{3,9} \d{4}/.exec(date)?.[0]];
    const heading = [(name && subject) || "Mail", ...origin].filter(Boolean).join(", ");
    const fields = { From: mailbox(from), To: to, Cc: cc, Date: date, Subject: subject };
    const header = Object.entries(fields)
      .filter(([, value]) => value)
      .map(([label, value]): Block => ({ kind: "paragraph", text: legible(`${label}: ${value}`) }));

    const sections = await sectionsOf(message, this.pace);
    const own = sections.flatMap(({ blocks, attribution }) => (attribution ? [] : blocks));
    this.threads.remember(subject, own);
    this.enclosure.spent.characters += lengthOf(sections.flatMap(({ blocks }) => blocks));
    checkSpent(this.enclosure.spent);

    admit(message.attachments, this.enclosure);
    const of = name ? ` of ${name}` : "";
    const attachments = [
      withoutUndecoded(sections, of),
      { blocks: [], unread: unreadFigures(message.figures, of) },
    ];
    for (const file of message.attachments) {
      const path = legible(file.path);
      const place = { part: `attachment ${path}${of}`, heading: `Attachment ${path}`, level: 2 };
      attachments.push(await readEnclosed(file, place, this.enclosure));
    }
    this.letters.push({ subject, heading, header, sections, attachments });
  }

  /** Only now is it known what each thread holds: a mailbox may have the reply first. */
  async finish(): Promise<Part> {
    const parts: Part[] = [];
    for (const letter of this.letters) {
      // What a mark, a cross or 01/02 means is settled by its own mail, not by the rest of the mailbox.
      const own = withTicksInWords(withoutTypedMarks(this.blocksOf(letter)));
      const blocks = await withRows({ blocks: own }, this.enclosure.tables, this.pace);
      parts.push(joined([{ blocks, unread: [] }, ...letter.attachments]));
      await this.pace();
    }
    return joined(parts);
  }

  private blocksOf({ subject, heading, header, sections }: Letter): Block[] {
    const top: Block = { kind: "heading", level: 1, text: heading };
    let isOwn = true;
    const body = sections.flatMap((section, i): Block[] => {
      const { blocks, attribution } = section;
      if (!attribution) {
        const resumed = isOwn ? [] : [top];
        isOwn = true;
        return [...resumed, ...under(1, blocks)];
      }
      const next = sections[i + 1];
      const cited = this.threads.newIn(subject, section, next !== undefined && !next.attribution);
      if (cited.length === 0) return [];
      isOwn = false;
      const text = legible(
        `Quoted: ${attribution.map(({ text }) => text).join(" ") || "an earlier mail"}`,
      );
      return [{ kind: "heading", level: 2, text }, ...under(2, cited)];
    });
    return [top, ...header, ...body];
  }
}

/** In a name or a subject, a letter that could not be decoded shows as a question mark. */
function legible(text: string): string {
  return tidy(text.replace(UNDECODED, "?"));
}

/** Takes the garbled paragraphs out of `sections`, and reports them. */
function withoutUndecoded(sections: Section[], of: string): Part {
  let count = 0;
  for (const section of sections) {
    const whole = section.blocks.filter(({ text }) => text.search(UNDECODED) < 0);
    count += section.blocks.length - whole.length;
    section.blocks = whole;
  }
  const part = `${count} paragraph${count === 1 ? "" : "s"}${of}`;
  const reason =
    "it is not in the charset that the mail declares. Save the mail as PDF, and add that.";
  return { blocks: [], unread: count > 0 ? [{ part, reason }] : [] };
}

export async function readOne(message: Message, pace: Pace, enclosure: Enclosure) {
  const letters = new Letters(enclosure, pace);
  await letters.add(message);
  return { title: legible(message.subject), ...(await letters.finish()) };
}
