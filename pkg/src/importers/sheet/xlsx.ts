import type { ImportedDocument, SourceFile, Unread } from "../document";
import { textOf } from "../office/drawing";
import { blocksOf } from "../office/flow";
import { Package, pathOf, referenceIn } from "../office/package";
import { hidden, isLargePicture, Omissions } from "../office/unread";
import { type Pace, silently } from "../pace";
import { allNamed, firstNamed } from "../tree";
import { type Sheet, workbookBlocks } from "./blocks";
import { Grid, Tally } from "./grid";
import { excelMargins } from "./margins";
import { Cells } from "./xlsx-cells";
import { readCheckBoxes, readWorksheet } from "./xlsx-sheet";

const WORKBOOK = "xl/workbook.xml";

export async function read({ bytes }: SourceFile, pace: Pace): Promise<ImportedDocument> {
  const file = await Package.open(bytes, silently(pace));
  const workbook = await file.part(WORKBOOK, { localNames: true });
  const relations = await file.relationsOf(WORKBOOK);
  const cells = await Cells.of(workbook, relations, file);
  const tally = new Tally();
  const listed = allNamed(workbook, "sheet");
  const sheets: Sheet[] = [];
  const unread: Unread[] = [];

  for (const [i, sheet] of listed.entries()) {
    const { name = "", state = "visible" } = sheet.attribs;
    const { type, path = "" } = relations.get(referenceIn(sheet)) ?? {};
    if (state !== "visible") unread.push(hidden(`sheet "${name}"`));
    // A chart's sheet draws cells that are read where they stand.
    else if (type !== "chartsheet") {
      const [grid, omissions] = [new Grid(tally), new Omissions()];
      const parts = await file.relationsOf(path);
      const tables = [];
      for (const part of parts.values()) {
        if (part.type === "table")
          tables.push(await file.optional(part.path, { localNames: true }));
      }
      const xml = await file.zip.text(path);
      const rest = await readWorksheet(xml, { grid, cells, omissions, tables }, file.pace);
      readCheckBoxes(await file.optional(pathOf(parts, "vmlDrawing")), grid);
      const drawing = await file.optional(pathOf(parts, "drawing"));
      for (const picture of allNamed(drawing, "xdr:pic")) {
        const size = firstNamed(firstNamed(picture, "a:xfrm"), "a:ext")?.attribs;
        if (isLargePicture(size)) omissions.add("large picture");
      }
      if (pathOf(parts, "oleObject") ?? pathOf(parts, "package")) omissions.add("embedded object");
      const boxes = allNamed(drawing, "xdr:sp")
        .filter((shape) => firstNamed(shape, "xdr:cNvPr")?.attribs.hidden !== "1")
        .flatMap((shape) => textOf(firstNamed(shape, "xdr:txBody")));
      const remarks = [...(await blocksOf(boxes, file.pace)), ...excelMargins(rest)];
      sheets.push({ name, rows: grid.rows(), remarks });
      unread.push(...omissions.unread(`sheet "${name}"`));
    }
    await pace(i + 1, listed.length);
  }
  return { title: await file.title(), blocks: await workbookBlocks(sheets, file.pace), unread };
}
