/** A table, from its rows as they are stored: `Header: value; Header: value`. */

export interface Table {
  headers: string[];
  /** A cell for each header. */
  rows: string[][];
}

type Field = [header: string, value: string];

/** Nothing, if the rows have no headers. No character of a value is lost. */
export function tableOf(texts: string[]): Table | undefined {
  const pieces = texts.map((text) => text.split("; "));
  const isHeader = headersAmong(pieces);
  const records = pieces.map((row) => fieldsOf(row, isHeader));
  if (!records.some((fields) => fields.filter(([header]) => header).length > 1)) return undefined;

  // An empty cell is left out of its row, so no row need have every column.
  const headers: string[] = [];
  for (const fields of records.toSorted((a, b) => b.length - a.length)) {
    let after = -1;
    for (const [header] of fields) {
      if (!headers.includes(header)) headers.splice(after + 1, 0, header);
      after = headers.indexOf(header);
    }
  }
  const rows = records.map((fields) => {
    const cells = new Map(fields);
    return headers.map((header) => cells.get(header) ?? "");
  });
  return { headers, rows };
}

/** The rows of one table start with the same header, or share most of them. */
export function continuesTable(previous: string, next: string): boolean {
  const [one, other] = [previous, next].map((text) =>
    text.split("; ").flatMap((it) => headerOf(it) ?? []),
  );
  const shared = other!.filter((header) => one!.includes(header));
  return shared.length * 2 >= Math.min(one!.length, other!.length);
}

function headerOf(piece: string): string | undefined {
  const end = piece.indexOf(": ");
  return end > 0 ? piece.slice(0, end) : undefined;
}

/** A value may hold "; " and ": " too, but only a header comes back in another row. */
function headersAmong(rows: string[][]): (header: string) => boolean {
  const counts = new Map<string | undefined, number>();
  for (const header of rows.flatMap((row) => [...new Set(row.map(headerOf))])) {
    counts.set(header, (counts.get(header) ?? 0) + 1);
  }
  return (header) => rows.length === 1 || counts.get(header)! > 1;
}

function fieldsOf(pieces: string[], isHeader: (header: string) => boolean): Field[] {
  const fields: Field[] = [];
  for (const piece of pieces) {
    const header = headerOf(piece);
    if (header && isHeader(header) && !fields.some(([it]) => it === header)) {
      fields.push([header, piece.slice(header.length + 2)]);
    } else if (fields.length > 0) fields.at(-1)![1] += `; ${piece}`;
    else fields.push(["", piece]);
  }
  return fields;
}
