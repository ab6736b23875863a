import { type Document, type Element, isTag } from "domhandler";
import type { ImportedDocument, SourceFile } from "../document";
import { blocksOf, Flow, titleOfNodes } from "../office/flow";
import { withLetterhead } from "../office/letterhead";
import type { Package } from "../office/package";
import { deckOf, type Slide } from "../office/slides";
import { Omissions } from "../office/unread";
import { type Pace, silently } from "../pace";
import { allNamed, childAt, childrenNamed, element, firstNamed } from "../tree";
import { BodyReader } from "./body";
import { Embedded } from "./embedded";
import { openDocument } from "./open";
import { Styles } from "./styles";

/** Reads a text document or a presentation. */
export async function read({ bytes }: SourceFile, pace: Pace): Promise<ImportedDocument> {
  const file = await openDocument(bytes, silently(pace));
  const [content, common] = [await file.part("content.xml"), await file.optional("styles.xml")];
  const parts = { styles: new Styles(common, content), embedded: await Embedded.of(content, file) };
  const deck = firstNamed(content, "office:presentation");
  if (deck) {
    const slides = childrenNamed(deck, "draw:page").map((page) => slideOf(page, parts));
    return deckOf(slides, await file.title(), file.pace);
  }

  const text = firstNamed(content, "office:text");
  if (!text) throw new Error("it has no body");
  const [omissions, flow] = [new Omissions(), new Flow()];
  const reader = new BodyReader({ ...parts, omissions });
  for (const [i, node] of text.children.entries()) {
    reader.write(node, flow);
    await pace(i + 1, text.children.length);
  }
  const blocks = await blocksOf(flow.finish(), file.pace);
  const margins = await blocksOf(await marginsOf(content, common, file), file.pace);
  return {
    title: await file.title(),
    blocks: withLetterhead(blocks, margins),
    unread: omissions.unread(),
  };
}

/** The headers and footers of the page styles that are in use. */
async function marginsOf(content: Document, common: Document, file: Package): Promise<Element[]> {
  const masters = allNamed(common, "style:master-page");
  const named = [content, common].flatMap((part) => allNamed(part, "style:style"));
  const used = new Set([
    masters[0]?.attribs["style:name"],
    ...named.map(({ attribs }) => attribs["style:master-page-name"]),
    ...masters.map(({ attribs }) => attribs["style:next-style-name"]),
  ]);
  const reader = new BodyReader({
    styles: new Styles(common),
    embedded: await Embedded.of(common, file),
    omissions: new Omissions(),
    inMargin: true,
  });
  return masters
    .filter(({ attribs }) => used.has(attribs["style:name"]))
    .flatMap(({ children }) => children.filter(isTag))
    .filter(
      ({ name, attribs }) => /header|footer/.test(name) && attribs["style:display"] !== "false",
    )
    .flatMap((margin) => reader.contentOf(margin));
}

function slideOf(page: Element, parts: { styles: Styles; embedded: Embedded }): Slide {
  const omissions = new Omissions();
  const reader = new BodyReader({ ...parts, omissions });
  const textOf = (parent: Element | undefined, role: RegExp) => {
    const shapes = parent?.children.filter(isTag) ?? [];
    const fills = ({ attribs }: Element) => role.test(attribs["presentation:class"] ?? "");
    return reader.contentOf(element("div", shapes.filter(fills)));
  };
  const style = page.attribs["draw:style-name"];
  const visibility = parts.styles.property(
    "drawing-page",
    style,
    "drawing-page",
    "presentation:visibility",
  );
  return {
    isHidden: visibility === "hidden",
    title: titleOfNodes(textOf(page, /^title$/)),
    content: textOf(page, /^(?!(title|footer|date-time|page-number)$)/),
    footer: textOf(page, /^(footer|date-time)$/),
    notes: textOf(childAt(page, "presentation:notes"), /^notes$/),
    omissions,
  };
}
