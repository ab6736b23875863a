/** DrawingML: the text, tables, charts and diagrams that Microsoft's three formats share. */
import { type Element, isTag } from "domhandler";
import { textContent } from "domutils";
import { numeral } from "../numerals";
import { shownNumber } from "../sheet/number";
import { allNamed, childAt, childrenNamed, element, firstNamed } from "../tree";
import { equationText } from "./equation";
import { Flow, lineOfNodes } from "./flow";
import { isTrue, type Package, referenceIn, type Relation } from "./package";
import { asShown } from "./symbols";
import { chartTable, tableOf } from "./table";

const NUMERAL_STYLES: Record<string, string> = {
  alphaLc: "a",
  alphaUc: "A",
  romanLc: "i",
  romanUc: "I",
};

/** The paragraphs of a text body. Those of a slide's content have bullets unless they say not. */
export function textOf(body: Element | undefined, hasBullets = false): Element[] {
  const flow = new Flow();
  const counts: number[] = [];
  const paragraphs = childrenNamed(body, "a:p");
  for (const paragraph of paragraphs) {
    writeRuns(paragraph, flow);
    const properties = childAt(paragraph, "a:pPr");
    const depth = Math.min(Math.max(Number(properties?.attribs.lvl) || 0, 0), 8);
    const numbering = childAt(properties, "a:buAutoNum")?.attribs;
    const isInherited = hasBullets && paragraphs.length > 1 && !childAt(properties, "a:buNone");
    let label = isInherited || childAt(properties, "a:buChar") ? "•" : undefined;
    if (textContent(paragraph).trim()) {
      counts.length = numbering ? depth + 1 : depth;
      if (numbering) {
        counts[depth] = (counts[depth] ?? Number(numbering.startAt ?? 1) - 1) + 1;
        label = `${numeral(counts[depth], NUMERAL_STYLES[numbering.type?.slice(0, 7) ?? ""])}.`;
      }
    }
    flow.endParagraph({ label });
  }
  return flow.finish();
}

function writeRuns(parent: Element, flow: Flow): void {
  for (const run of parent.children.filter(isTag)) {
    const properties = childAt(run, "a:rPr");
    const { b, strike = "noStrike", baseline } = properties?.attribs ?? {};
    const text = textContent(childAt(run, "a:t") ?? []);
    if (run.name === "a:br") flow.write("\n");
    else if (run.name.startsWith("m:oMath")) flow.write(equationText(run));
    else if (run.name === "a:r" || run.name === "a:fld") {
      const font = childAt(properties, /[\uF020-\uF0FF]/.test(text) ? "a:sym" : "a:latin");
      const rise = parseInt(baseline ?? "");
      const look = {
        isBold: isTrue(b),
        isRaised: rise > 0,
        isLowered: rise < 0,
        isVoid: strike !== "noStrike",
      };
      if (run.attribs.type !== "slidenum") flow.write(asShown(text, font?.attribs.typeface), look);
    } else if (run.name !== "mc:Fallback") writeRuns(run, flow);
  }
}

/** What a graphic frame shows, or nothing if it is not a table, a chart or a diagram. */
export async function graphicOf(
  data: Element,
  relations: Map<unknown, Relation>,
  file: Package,
): Promise<Element[] | undefined> {
  const [content] = data.children.filter(isTag);
  if (content?.name === "a:tbl") return [drawnTable(content)];
  const isChart = content?.name === "c:chart";
  if (!content || (!isChart && content.name !== "dgm:relIds")) return undefined;
  const path = relations.get(referenceIn(content, isChart ? "id" : "dm"))?.path;
  const [part] = (await file.optional(path)).children.filter(isTag);
  if (!part) return undefined;
  return isChart ? chartOf(part) : allNamed(part, "dgm:t").flatMap((text) => textOf(text));
}

function drawnTable(table: Element): Element {
  const hasHeader = isTrue(childAt(table, "a:tblPr")?.attribs.firstRow);
  const rows = childrenNamed(table, "a:tr").map((row, i) => ({
    isHeader: hasHeader && i === 0,
    cells: childrenNamed(row, "a:tc")
      .filter(({ attribs }) => !isTrue(attribs.hMerge) && !isTrue(attribs.vMerge))
      .map((cell) => ({
        content: textOf(childAt(cell, "a:txBody")),
        columns: Number(cell.attribs.gridSpan ?? 1),
        rows: Number(cell.attribs.rowSpan ?? 1),
      })),
  }));
  return tableOf(rows);
}

/** A chart keeps a copy of its numbers, which reads as a table under its title. */
function chartOf(chart: Element): Element[] {
  const title = lineOfNodes(textOf(childAt(chart, "c:chart", "c:title", "c:tx", "c:rich"))).trim();
  const rows = new Map<string, string[]>();
  const series = allNamed(chart, "c:ser");
  const names = series.map((it) => textContent(firstNamed(childAt(it, "c:tx"), "c:v") ?? []));
  series.forEach((it, column) => {
    const categories = pointsOf(childAt(it, "c:cat") ?? childAt(it, "c:xVal"));
    for (const [index, value] of pointsOf(childAt(it, "c:val") ?? childAt(it, "c:yVal"))) {
      const category = categories.get(index) ?? "";
      const key = `${index} ${category}`;
      if (!rows.has(key)) rows.set(key, [category]);
      rows.get(key)![column + 1] = value;
    }
  });

  const body = [...rows.values()].map((row) => Array.from(row, (cell) => cell ?? ""));
  return body.length > 0 ? [chartTable(title, names, body)] : [element("p", [title])];
}

function pointsOf(axis: Element | undefined): Map<string | undefined, string> {
  const format = firstNamed(axis, "c:formatCode");
  const points = allNamed(firstNamed(axis, "c:lvl") ?? axis, "c:pt");
  return new Map(
    points.map((point) => {
      const value = textContent(point).trim();
      return [point.attribs.idx, format ? shownNumber(value, textContent(format)) : value];
    }),
  );
}
