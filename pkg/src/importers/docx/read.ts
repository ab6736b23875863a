import { type Element, isTag } from "domhandler";
import type { ImportedDocument, SourceFile } from "../document";
import { loaded } from "../faults";
import { blocksOf, Flow } from "../office/flow";
import { withLetterhead } from "../office/letterhead";
import { Package, referenceIn, type Relation } from "../office/package";
import { Omissions } from "../office/unread";
import { type Pace, silently } from "../pace";
import { allNamed, childrenNamed } from "../tree";
import { BodyReader, type Surroundings } from "./body";
import { Numbering } from "./numbering";
import { Styles } from "./styles";
import { at, indexBy, isOn } from "./xml";

/** Word for the web calls it document2.xml. */
const MAIN_PART = /^word\/document\d*\.xml$/;

type Relations = Map<unknown, Relation>;

export async function read({ bytes }: SourceFile, pace: Pace): Promise<ImportedDocument> {
  const file = await Package.open(bytes, silently(pace));
  const main = file.zip.entries.find(({ path }) => MAIN_PART.test(path))?.path ?? "";
  const body = at(await file.part(main), "document", "body");
  if (!body) throw new Error("its main part has no body");
  const relations = await file.relationsOf(main);
  const surroundings = await surroundingsOf(body, relations, file);

  const [reader, flow] = [new BodyReader(surroundings), new Flow()];
  const elements = body.children.filter(isTag);
  for (const [i, element] of elements.entries()) {
    reader.write(element, flow);
    await pace(i + 1, elements.length);
  }
  const margins = (await marginsOf(body, relations, file)).flatMap((margin) =>
    new BodyReader(surroundings, true).contentOf(margin),
  );
  const blocks = await blocksOf(flow.finish(), file.pace);
  return {
    title: await file.title(),
    blocks: withLetterhead(blocks, await blocksOf(margins, file.pace)),
    unread: surroundings.omissions.unread(),
  };
}

async function surroundingsOf(
  body: Element,
  relations: Relations,
  file: Package,
): Promise<Surroundings> {
  const part = (name: string) => file.optional(`word/${name}.xml`);
  const styles = new Styles(await part("styles"));
  const notes: Surroundings["notes"] = new Map();
  for (const kind of ["footnote", "endnote"]) {
    notes.set(`w:${kind}Reference`, indexBy(at(await part(`${kind}s`), `${kind}s`), kind, "id"));
  }
  const omissions = new Omissions();
  const graphics = new Map<Element, Element[]>();
  for (const data of allNamed(body, "a:graphicData")) {
    if (!/chart|diagram/.test(data.attribs.uri ?? "")) continue;
    const { graphicOf } = await loaded(import("../office/drawing"), "the reader of charts");
    const content = await graphicOf(data, relations, file);
    if (content) graphics.set(data, content);
    else omissions.add("embedded object");
  }
  const numbering = new Numbering(await part("numbering"), styles);
  return { styles, numbering, notes, graphics, omissions };
}

/** The headers and then the footers. Word keeps those of first and even pages when they are off. */
async function marginsOf(body: Element, relations: Relations, file: Package): Promise<Element[]> {
  const settings = at(await file.optional("word/settings.xml"), "settings");
  const hasEven = isOn(at(settings, "evenAndOddHeaders"));
  const paths = ["w:headerReference", "w:footerReference"].flatMap((name) => {
    // A section keeps those of the one before, unless it names its own.
    const current = new Map<string | undefined, Element>();
    return allNamed(body, "w:sectPr").flatMap((section) => {
      for (const own of childrenNamed(section, name)) current.set(own.attribs["w:type"], own);
      const types = [isOn(at(section, "titlePg")) && "first", "default", hasEven && "even"];
      const shown = types.flatMap((type) => (type && current.get(type)) || []);
      return shown.map((reference) => relations.get(referenceIn(reference))?.path);
    });
  });
  const margins: Element[] = [];
  for (const path of new Set(paths)) {
    margins.push(...(await file.optional(path)).children.filter(isTag));
  }
  return margins;
}
