import { SelfRagError } from "../error";
import type { Format } from "./format";
import { Zip } from "./zip";

const BY_MIMETYPE: [RegExp, Format][] = [
  [/epub/, "epub"],
  [/opendocument\.text/, "odt"],
  [/opendocument\.presentation/, "odp"],
  [/opendocument\.spreadsheet/, "ods"],
];
const BY_PART: [RegExp, Format][] = [
  [/^word\/document\d*\.xml$/, "docx"],
  [/^xl\/workbook\.xml$/, "xlsx"],
  [/^ppt\/presentation\.xml$/, "pptx"],
  [/^META-INF\/container\.xml$/, "epub"],
];
/** The parts of Pages, Numbers, XLSB, XPS and the like, which are not a person's documents. */
const FOREIGN_PART = /^(mimetype|\[Content_Types\]\.xml|Index\/Document\.iwa|Index\.zip)$/;

/** Which format a ZIP file is, whatever its name, and the size of its parts that are not pictures. */
export async function inspect(bytes: Uint8Array): Promise<{ format: Format; textBytes: number }> {
  const zip = await Zip.open(bytes);
  const holds = (part: RegExp) => zip.entries.some(({ path }) => part.test(path));
  const type = zip.has("mimetype") ? await zip.text("mimetype") : "";
  const [, format = "zip"] =
    BY_MIMETYPE.find(([pattern]) => pattern.test(type)) ??
    BY_PART.find(([part]) => holds(part)) ??
    [];
  if (format === "zip" && holds(FOREIGN_PART)) {
    throw new SelfRagError(
      "unsupported_file",
      "its format is not read. Save it as DOCX, XLSX, PPTX or PDF.",
    );
  }
  const texts = format === "zip" ? [] : zip.entries.filter(({ path }) => /ml$/i.test(path));
  return { format, textBytes: texts.reduce((sum, { size }) => sum + size, 0) };
}
