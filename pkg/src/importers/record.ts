import type { Block, TableHead } from "./document";

const RECORD_WORDS = 70;
/** A part shorter than this says too little alone, so it stays with its neighbour. */
const SHORTEST_PART_WORDS = 12;
/** A cell up to this long is never cut. */
const CELL_WORDS = 100;
/** A header is repeated in every row. */
const LONGEST_HEADER = 300;
const SAMPLED_ROWS = 500;
const SAMPLED_COLUMNS = 200;

export const SUM = /^((sub|grand )?-?total|tax|vat|gst|discount|shipping|(balance|amount) due)\b/i;
const CLAUSE_HEADER = /^(#|§|no\.?|id|ref\w*|clause|section|article|req\w*|control)$/i;
const CLAUSE_CELL = /^[A-Z]?\d{1,3}(\.\d{1,3})+$/;

/** As `recordWriter`, and the blocks keep their cells if the table has headers. */
export function tableWriter(
  table: TableHead,
  body: string[][],
): (row: string[], repeated?: boolean[]) => Block[] {
  const write = recordWriter(table.headers, body);
  if (!table.headers.some(Boolean)) return write;
  const head = { ...table, headers: table.headers.map(labelOf) };
  return (cells, repeated) => {
    const record = { head, cells, repeated };
    return write(cells).map((block) => ({ ...block, record }));
  };
}

/** Returns what turns a row of `body` into `Header: value; …`, in several blocks if it is wide. */
export function recordWriter(headers: string[], body: string[][]): (row: string[]) => Block[] {
  const nameColumn = namingColumn(headers, body.slice(0, SAMPLED_ROWS));
  const labels = headers.map(labelOf);
  const field = (value: string, column: number) =>
    labels[column] ? `${labels[column]}: ${value}` : value;

  function texts(row: string[]): string[] {
    const values = row.filter(Boolean);
    // An invoice's totals stand under whichever columns are last.
    const isPair =
      values.length === 2 && (headers.length === 0 || (!row[0] && SUM.test(values[0]!)));
    const whole = isPair
      ? pairOf(values[0]!, values[1]!)
      : row.flatMap((value, column) => (value ? [field(value, column)] : [])).join("; ");
    if (countTerms(whole) <= RECORD_WORDS) return whole ? [whole] : [];

    const name = row[nameColumn] ? `${field(row[nameColumn], nameColumn)}; ` : "";
    const rest = row.flatMap((value, column) =>
      value && column !== nameColumn ? cutCell(value).map((part) => field(part, column)) : [],
    );
    const parts = pack(rest, "; ");
    return parts.length > 1 ? parts.map((part) => name + part) : [whole];
  }

  return (row) => {
    const clause = CLAUSE_HEADER.test(headers[0] ?? "") && CLAUSE_CELL.exec(row[0] ?? "")?.[0];
    return texts(row).map((text) => ({ kind: "row", text, ...(clause && { clause }) }));
  };
}

function labelOf(header: string): string {
  return header.slice(0, LONGEST_HEADER).replace(/ ?:$|^[-–—]$/, "");
}

/** A bullet or a check box in a cell of its own is no label. */
function pairOf(label: string, value: string): string {
  return /^[•·▪➢►☐☑☒]$/.test(label)
    ? `${label} ${value}`
    : `${label.replace(/ ?:$/, "")}: ${value}`;
}

/** Counts "ISO3166-1-Alpha-3" as four words, which is nearer to what it costs a model. */
function countTerms(text: string): number {
  return text.match(/[\p{L}\p{N}\p{M}'’]+/gu)?.length ?? 0;
}

function cutCell(value: string): string[] {
  if (countTerms(value) <= CELL_WORDS) return [value];
  return pack(value.split(/(?<=[.!?]["'’”)]?) (?=["'‘“(]?\p{Lu})/u), " ");
}

function pack(pieces: string[], separator: string): string[] {
  const sizes = pieces.map(countTerms);
  const parts: string[][] = [];
  let left = sizes.reduce((sum, size) => sum + size, 0);
  let words = 0;
  sizes.forEach((size, i) => {
    const isFull = words + size > RECORD_WORDS && Math.min(words, left) >= SHORTEST_PART_WORDS;
    if (i === 0 || isFull) {
      parts.push([]);
      words = 0;
    }
    parts.at(-1)!.push(pieces[i]!);
    words += size;
    left -= size;
  });
  return parts.map((part) => part.join(separator));
}

/** The column most like a unique, readable name, or -1 if every column holds long text. */
function namingColumn(headers: string[], rows: string[][]): number {
  let best = { column: -1, score: 0 };
  for (let column = 0; column < Math.min(headers.length || 1, SAMPLED_COLUMNS); column++) {
    const values = rows.map((row) => row[column] ?? "");
    const names = [...new Set(values)].filter((value) => value && value.length <= 80);
    const share = (pattern: RegExp) => names.filter((n) => pattern.test(n)).length / rows.length;
    const isCalledName = /name|title/i.test(headers[column] ?? "");
    // Words beat codes and addresses; of a name in several languages, the models read English.
    const score =
      (names.length / rows.length) ** 2 *
      (1 +
        share(/^(?!.*(:\/\/|@)).*\p{L}\p{Ll}{2}/u) +
        share(/^[ -~]+$/) / 2 +
        (isCalledName ? 1 : 0));
    // A later column has to be clearly better.
    if (score > best.score * 1.05) best = { column, score };
  }
  return best.column;
}
