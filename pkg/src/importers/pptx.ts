import { type Element, isTag } from "domhandler";
import type { ImportedDocument, SourceFile } from "./document";
import { graphicOf, textOf } from "./office/drawing";
import { titleOfNodes } from "./office/flow";
import { isTrue, Package, pathOf, referenceIn } from "./office/package";
import { deckOf, type Slide } from "./office/slides";
import { isLargePicture, Omissions } from "./office/unread";
import { type Pace, silently } from "./pace";
import { allNamed, childAt, firstNamed } from "./tree";

const PRESENTATION = "ppt/presentation.xml";

export async function read({ bytes }: SourceFile, pace: Pace): Promise<ImportedDocument> {
  const file = await Package.open(bytes, silently(pace));
  const relations = await file.relationsOf(PRESENTATION);
  const listed = allNamed(await file.part(PRESENTATION), "p:sldId");
  const slides: Slide[] = [];
  for (const slide of listed) {
    slides.push(await slideAt(relations.get(referenceIn(slide))?.path ?? "", file));
    await pace(slides.length, listed.length);
  }
  return deckOf(slides, await file.title(), file.pace);
}

async function slideAt(path: string, file: Package): Promise<Slide> {
  const root = childAt(await file.part(path), "p:sld");
  const relations = await file.relationsOf(path);
  const notes = shapesIn(
    firstNamed(await file.optional(pathOf(relations, "notesSlide")), "p:spTree"),
  );
  const slide: Slide = {
    isHidden: !isTrue(root?.attribs.show ?? "1"),
    title: "",
    content: [],
    footer: [],
    notes: notes.filter((shape) => roleOf(shape) === "body").flatMap((shape) => textIn(shape)),
    omissions: new Omissions(),
  };
  for (const shape of shapesIn(childAt(root, "p:cSld", "p:spTree"))) {
    const role = roleOf(shape);
    const data = childAt(shape, "a:graphic", "a:graphicData");
    if (data) {
      const content = await graphicOf(data, relations, file);
      if (!content) slide.omissions.add("embedded object");
      slide.content = slide.content.concat(content ?? []);
    } else if (shape.name === "p:pic") {
      const size = childAt(shape, "p:spPr", "a:xfrm", "a:ext")?.attribs;
      if (isLargePicture(size)) slide.omissions.add("large picture");
    } else if ((role === "title" || role === "ctrTitle") && !slide.title) {
      slide.title = titleOfNodes(textIn(shape));
    } else if (role === "ftr" || role === "dt") slide.footer = slide.footer.concat(textIn(shape));
    else slide.content = slide.content.concat(textIn(shape, role === "body" || role === "obj"));
  }
  return slide;
}

/** In the order in which PowerPoint reads them aloud. */
function shapesIn(group: Element | undefined): Element[] {
  return (group?.children.filter(isTag) ?? []).flatMap((shape) => {
    if (isTrue(childAt(identityOf(shape), "p:cNvPr")?.attribs.hidden)) return [];
    if (/^(p:grpSp|mc:AlternateContent|mc:Choice)$/.test(shape.name)) return shapesIn(shape);
    return /^p:(sp|pic|graphicFrame)$/.test(shape.name) ? [shape] : [];
  });
}

function identityOf(shape: Element): Element | undefined {
  return shape.children.filter(isTag).find(({ name }) => name.startsWith("p:nv"));
}

/** The kind of placeholder that a shape fills, if any. */
function roleOf(shape: Element): string {
  const placeholder = childAt(identityOf(shape), "p:nvPr", "p:ph");
  return placeholder ? (placeholder.attribs.type ?? "obj") : "";
}

function textIn(shape: Element, hasBullets = false): Element[] {
  return textOf(childAt(shape, "p:txBody"), hasBullets);
}
