import render from "dom-serializer";
import { type ChildNode, Element, isTag } from "domhandler";
import { findAll } from "domutils";
import { strToU8, zipSync } from "fflate";
import mammoth from "mammoth/mammoth.browser.js";
import { childrenNamed } from "../markup";
import type { Pace } from "../pace";
import { STYLE_MAP } from "./prepare";
import { at, valueAt } from "./xml";

/** Mammoth cannot be interrupted and needs 100 times its input's size, so it is fed in batches. */
const BATCH_ELEMENTS = 2000;

interface Batch {
  nodes: Element[];
  /** It opens with more rows of the table that ended the batch before. */
  continuesTable: boolean;
}

/** The HTML of a prepared `w:document`. */
export async function toHtml(document: Element, pace: Pace): Promise<string> {
  const batches = batchesOf(at(document, "body")?.children ?? []);
  const pieces: string[] = [];
  for (const [i, { nodes, continuesTable }] of batches.entries()) {
    const body = new Element("w:body", {}, nodes);
    const html = await convert(new Element(document.name, document.attribs, [body]));
    if (continuesTable) pieces.push(pieces.pop()!.replace(/<\/table>$/, ""));
    pieces.push(continuesTable ? html.replace(/^<table>/, "") : html);
    await pace(i + 1, batches.length);
  }
  return pieces.join("");
}

function batchesOf(body: ChildNode[]): Batch[] {
  const batches: Batch[] = [];
  for (const group of groupsOf(body.filter(isTag), () => true)) {
    const [only] = group;
    if (group.length > 1 || only?.name !== "w:tbl") {
      batches.push({ nodes: group, continuesTable: false });
      continue;
    }
    groupsOf(childrenNamed(only, "w:tr", "w:sdt"), startsAfresh).forEach((rows, i) => {
      batches.push({ nodes: [new Element("w:tbl", {}, rows)], continuesTable: i > 0 });
    });
  }
  return batches;
}

/** Groups of about a batch's size. A larger element makes a group of its own. */
function groupsOf(elements: Element[], mayOpen: (element: Element) => boolean): Element[][] {
  const groups: Element[][] = [];
  let total = 0;
  for (const element of elements) {
    const size = findAll(() => true, [element]).length;
    if (groups.length === 0 || (total + size > BATCH_ELEMENTS && mayOpen(element))) {
      groups.push([]);
      total = 0;
    }
    groups.at(-1)!.push(element);
    total += size;
  }
  return groups;
}

/** Whether no cell of a row continues a cell above. */
function startsAfresh(row: Element): boolean {
  return childrenNamed(row, "w:tc").every(
    (cell) => !at(cell, "tcPr", "vMerge") || valueAt(cell, "tcPr", "vMerge") === "restart",
  );
}

async function convert(document: Element): Promise<string> {
  const xml = strToU8(render(document, { xmlMode: true }));
  const { value } = await mammoth.convertToHtml(
    { arrayBuffer: zipSync({ "word/document.xml": xml }, { level: 0 }).buffer },
    { styleMap: STYLE_MAP, includeDefaultStyleMap: false, includeEmbeddedStyleMap: false },
  );
  return value;
}
