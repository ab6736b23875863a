import { relations, zip } from "./zip.js";

/** Each is the index of a style in `xlsx`'s workbooks. */
export const STYLE = { date: 1, percent: 2, pounds: 3, struck: 4, bold: 5, hours: 6, redLoss: 7 };
const STYLES = `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="&quot;£&quot;#,##0.00"/>
  <numFmt numFmtId="165" formatCode="0.00;[Red]0.00"/></numFmts>
  <fonts><font/><font><strike/></font><font><b/></font></fonts>
  <cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="9"/><xf numFmtId="164"/><xf fontId="1"/>
  <xf fontId="2"/><xf numFmtId="46"/><xf numFmtId="165"/></cellXfs></styleSheet>`;

/** A cell is a string, a number, `[value, style]`, `{ xml }` or nothing. */
export function sheetData(rows, rowAttributes = {}) {
  const cellOf = (cell, x, y) => {
    const [value, style = 0] = [cell].flat();
    const open = `<c r="${String.fromCharCode(65 + x)}${y + 1}" s="${style}"`;
    if (typeof value === "number") return `${open}><v>${value}</v></c>`;
    return value ? `${open} ${value.xml ?? `t="inlineStr"><is><t>${value}</t></is>`}</c>` : "";
  };
  const rowOf = (row, y) =>
    `<row r="${y + 1}" ${rowAttributes[y] ?? ""}>${row.map((cell, x) => cellOf(cell, x, y)).join("")}</row>`;
  return `<sheetData>${rows.map(rowOf).join("")}</sheetData>`;
}

/** `sheets` maps names to rows, or to a sheet's XML. A name in brackets is a hidden sheet's. */
export function xlsx(sheets, { strings = "", workbook = "", files } = {}) {
  const all = Object.entries(sheets);
  const listed = all.map(
    ([name], i) =>
      `<sheet name="${name}" ${name[0] === "(" ? 'state="hidden"' : ""} r:id="s${i}"/>`,
  );
  const part = ([, rows], i) => [
    `xl/worksheets/${i}.xml`,
    `<worksheet>${Array.isArray(rows) ? sheetData(rows) : rows}</worksheet>`,
  ];
  return zip({
    "xl/workbook.xml": `<workbook>${workbook}<sheets>${listed.join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relations({
      a: ["styles", "styles.xml"],
      b: ["sharedStrings", "/xl/strings.xml"],
      ...Object.fromEntries(all.map((_, i) => [`s${i}`, ["worksheet", `worksheets/${i}.xml`]])),
    }),
    "xl/styles.xml": STYLES,
    "xl/strings.xml": `<sst>${strings}</sst>`,
    ...Object.fromEntries(all.map(part)),
    ...files,
  });
}

/** `kind` is `text`, `spreadsheet` or `presentation`. */
export function odf(kind, body, { styles = "", common = "", files } = {}) {
  return zip({
    mimetype: `application/vnd.oasis.opendocument.${kind}`,
    "content.xml": `<office:document-content><office:automatic-styles>
      <style:style style:name="Struck" style:family="text">
        <style:text-properties style:text-line-through-type="single"/></style:style>${styles}
      </office:automatic-styles><office:body><office:${kind}>${body}</office:${kind}></office:body>
      </office:document-content>`,
    "styles.xml": `<office:document-styles>${common}</office:document-styles>`,
    ...files,
  });
}

export const odfStruck = (text) => `<text:span text:style-name="Struck">${text}</text:span>`;

export function odfRows(rows) {
  const cell = (text) => `<table:table-cell><text:p>${text}</text:p></table:table-cell>`;
  return rows.map((row) => `<table:table-row>${row.map(cell).join("")}</table:table-row>`).join("");
}

export const drawnRun = (text, look = "") => `<a:r><a:rPr ${look}/><a:t>${text}</a:t></a:r>`;

/** Each paragraph is text, or runs. */
export function shape(role, ...paragraphs) {
  const text = paragraphs.map((it) => `<a:p>${it.startsWith("<") ? it : drawnRun(it)}</a:p>`);
  return `<p:sp><p:nvSpPr><p:nvPr>${role && `<p:ph type="${role}"/>`}</p:nvPr></p:nvSpPr>
    <p:txBody>${text.join("")}</p:txBody></p:sp>`;
}

export const graphic = (content) =>
  `<p:graphicFrame><a:graphic><a:graphicData>${content}</a:graphicData></a:graphic></p:graphicFrame>`;

/** The slides' files are named against their order, as after they were rearranged. */
export function pptx(slides) {
  const tree = (shapes) => `<p:cSld><p:spTree>${shapes}</p:spTree></p:cSld>`;
  const name = (i) => `slide${slides.length - i}.xml`;
  const files = slides.flatMap(({ shapes, notes = "", chart = "", isHidden }, i) => [
    [`ppt/slides/${name(i)}`, `<p:sld show="${isHidden ? 0 : 1}">${tree(shapes)}</p:sld>`],
    [
      `ppt/slides/_rels/${name(i)}.rels`,
      relations({ n: ["notesSlide", `../notes/${i}.xml`], c: ["chart", `../charts/${i}.xml`] }),
    ],
    [`ppt/notes/${i}.xml`, `<p:notes>${tree(notes)}</p:notes>`],
    [`ppt/charts/${i}.xml`, `<c:chartSpace><c:chart>${chart}</c:chart></c:chartSpace>`],
  ]);
  return zip({
    "ppt/presentation.xml": `<p:presentation>${slides.map((_, i) => `<p:sldId id="9" r:id="s${i}"/>`).join("")}</p:presentation>`,
    "ppt/_rels/presentation.xml.rels": relations(
      Object.fromEntries(slides.map((_, i) => [`s${i}`, ["slide", `slides/${name(i)}`]])),
    ),
    ...Object.fromEntries(files),
  });
}
