import { type Document, type Element, isTag } from "domhandler";
import { findAll, textContent } from "domutils";
import { mathmlText } from "../html/mathml";
import type { Package } from "../office/package";
import { chartTable } from "../office/table";
import { box } from "../ticks";
import { allNamed, childAt, childrenNamed, firstNamed, localName } from "../tree";
import { resolve } from "../zip";

/** What a document's text only points at: its equations, its charts and the controls of its forms. */
export class Embedded {
  private readonly objects = new Map<Element, string | Element[] | undefined>();
  private readonly controls = new Map<string | undefined, Element>();

  static async of(content: Document, file: Package): Promise<Embedded> {
    const embedded = new Embedded();
    for (const object of allNamed(content, "draw:object")) {
      const href = object.attribs["xlink:href"]?.replace(/\/?$/, "/content.xml");
      const part = href ? await file.optional(resolve(href, "")) : object;
      const [root] = part.children.filter(isTag);
      const isEquation = root && localName(root.name) === "math";
      embedded.objects.set(object, isEquation ? mathmlText(root) : chartOf(root));
    }
    for (const control of findAll(({ name }) => name.startsWith("form:"), content.children)) {
      embedded.controls.set(control.attribs["xml:id"] ?? control.attribs["form:id"], control);
    }
    return embedded;
  }

  /** An equation's text or a chart's table, and nothing for any other object. */
  contentOf(object: Element): string | Element[] | undefined {
    return this.objects.get(object);
  }

  controlText(id: string | undefined): string {
    const control = this.controls.get(id);
    if (!control) return "";
    const value = (name: string) =>
      control.attribs[`form:current-${name}`] ?? control.attribs[`form:${name}`] ?? "";
    if (control.name === "form:checkbox")
      return `${box(value("state") === "checked")} ${value("label")}`;
    if (control.name === "form:radio")
      return `${box(value("selected") === "true")} ${value("label")}`;
    if (/^form:(password|hidden|button)$/.test(control.name)) return "";
    const chosen = childrenNamed(control, "form:option")
      .filter(({ attribs }) => attribs["form:current-selected"] === "true")
      .map(({ attribs }) => attribs["form:label"]);
    return ` ${value("value") || value("label") || chosen.join(", ")} `;
  }
}

function chartOf(root: Element | undefined): Element[] | undefined {
  const chart = firstNamed(root, "chart:chart");
  const rows = allNamed(chart, "table:table-row").map((row) =>
    childrenNamed(row, "table:table-cell").map((cell) =>
      textContent(childAt(cell, "text:p") ?? []),
    ),
  );
  const [header, ...body] = rows;
  const title = textContent(childAt(chart, "chart:title") ?? []).trim();
  return header && [chartTable(title, header.slice(1), body)];
}
