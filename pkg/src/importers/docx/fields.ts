import type { Element } from "domhandler";
import { PAGE_NUMBER } from "../office/letterhead";
import { box } from "../ticks";
import { childrenNamed } from "../tree";
import { at, isOn, valueAt } from "./xml";

const PAGE_FIELD = /^\s*(PAGE|NUMPAGES|SECTIONPAGES)\b/;
const LINK_FIELD = /^\s*HYPERLINK\s+\\l\b/;

/** Follows the fields that are open. Each is an instruction and then, unless it has none, its result. */
export class Fields {
  private open: { instruction: string; inResult: boolean }[] = [];

  /** In a header or footer, the stored number of a page means nothing. */
  constructor(private readonly inMargin: boolean) {}

  get hidesText(): boolean {
    return this.open.some(({ instruction, inResult }) => !inResult || this.isPage(instruction));
  }

  get isLink(): boolean {
    return this.open.some(({ instruction }) => LINK_FIELD.test(instruction));
  }

  isPage(instruction: string): boolean {
    return this.inMargin && PAGE_FIELD.test(instruction);
  }

  instruct(text: string): void {
    const field = this.open.at(-1);
    if (field && field.instruction.length < 100) field.instruction += text;
  }

  /** Takes a `w:fldChar`, and returns what is drawn in its place. */
  mark(character: Element): string {
    const type = character.attribs["w:fldCharType"];
    if (type === "begin") {
      this.open.push({ instruction: "", inResult: false });
      return formText(at(character, "ffData"));
    }
    if (type === "end") return this.isPage(this.open.pop()?.instruction ?? "") ? PAGE_NUMBER : "";
    for (const field of this.open.slice(-1)) field.inResult = true;
    return "";
  }

  /** A field that is never closed must not hide the rest of the document. */
  endParagraph(): void {
    this.open = [];
  }
}

/** An old form's check box or drop-down list, whose value is in no run. */
function formText(form: Element | undefined): string {
  const [checkBox, list] = [at(form, "checkBox"), at(form, "ddList")];
  if (checkBox) return box(isOn(at(checkBox, "checked") ?? at(checkBox, "default")));
  const chosen = Number(valueAt(list, "result") ?? valueAt(list, "default") ?? 0);
  return childrenNamed(list, "w:listEntry")[chosen]?.attribs["w:val"] ?? "";
}
