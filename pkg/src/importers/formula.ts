/** An equation on one line, as people type it. Flattened, a half would read as 12. */
const SIMPLE = /^([-−]?\d+([.,]\d+)?|\p{L}|\([^()]*\))$/u;

function grouped(term: string): string {
  const bare = term.trim();
  return SIMPLE.test(bare) ? bare : `(${bare})`;
}

/** The spaces keep 1 1/2 from reading as 11/2. */
export function fraction(over: string, under: string): string {
  return ` ${grouped(over)}/${grouped(under)} `;
}

export function scripted(base: string, below = "", above = ""): string {
  if (/^[∘°′″'*†]+$/.test(above)) return scripted(base, below) + above.replace("∘", "°");
  const script = (mark: string, text: string) => (text.trim() ? mark + grouped(text) : "");
  return base + script("_", below) + script("^", above);
}

export function root(of: string, degree = ""): string {
  return degree.trim() ? `${grouped(of)}^(1/${grouped(degree)})` : `√${grouped(of)}`;
}

export function matrix(rows: string[][]): string {
  return rows.map((row) => row.join(", ")).join("; ");
}

/** With plain letters for 𝑥 and its kind, and without the operators that are not drawn. */
export function finished(equation: string): string {
  return equation
    .replace(/[\u{1D400}-\u{1D7FF}ℎ]/gu, (letter) => letter.normalize("NFKC"))
    .replace(/[\u2061-\u2064]/g, " ")
    .replace(/(?<=\() | (?=\))/g, "")
    .trimEnd();
}
