import { zip } from "./zip.js";

const NAMESPACES = `xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"
  xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"`;

/** `parts` holds the content of further parts, such as `styles`; `files` holds whole ones. */
export function docx(body, parts = {}, files = {}) {
  const all = Object.entries({ document: `<w:body>${body}</w:body>`, ...parts });
  const file = ([name, xml]) => [`word/${name}.xml`, `<w:${name} ${NAMESPACES}>${xml}</w:${name}>`];
  return zip({ ...Object.fromEntries(all.map(file)), ...files });
}

export function run(text, properties = "") {
  return `<w:r><w:rPr>${properties}</w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`;
}

/** `content` is text, or runs. */
export function p(content, properties = "") {
  return `<w:p><w:pPr>${properties}</w:pPr>${content.startsWith("<") ? content : run(content)}</w:p>`;
}

export function styled(text, style) {
  return p(text, `<w:pStyle w:val="${style}"/>`);
}

export function table(rows) {
  const cells = (row) => row.map((text) => `<w:tc>${p(text)}</w:tc>`).join("");
  const body = rows.map((row) => `<w:tr>${cells(row)}</w:tr>`).join("");
  return `<w:tbl><w:tblPr><w:tblStyle w:val="TableGrid"/></w:tblPr>${body}</w:tbl>`;
}
