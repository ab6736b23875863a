import type { Element } from "domhandler";
import { Flow, type Look, type Paragraph } from "../office/flow";
import { type Cell, type Row, tableOf } from "../office/table";

/** Edges closer than this, in twentieths of a point, are those of one column. */
const SAME_EDGE = 30;

interface CellRule {
  right: number;
  continues?: boolean;
  joinsLeft?: boolean;
}

/** One run of paragraphs and tables: the body, a header, a footnote or a text box. */
export class Story {
  /** The number or bullet of the paragraph that is open. */
  label = "";
  private readonly flow: Flow;
  private runs: [string, Look][] = [];
  private anchored: Element[] = [];
  private cell?: Flow;
  private cells: Element[][] = [];
  private rows: { cells: Element[][]; rules: CellRule[]; isHeader: boolean }[] = [];
  private rules: CellRule[] = [];
  private rule: Partial<CellRule> = {};
  private isHeader = false;

  constructor(outer?: Story) {
    this.flow = new Flow(outer?.flow);
  }

  /** Held back, since only a paragraph's end tells whether it is in a table. */
  write(text: string, look: Look): void {
    this.runs.push([text, look]);
  }

  note(nodes: Element[]): void {
    this.flow.note(nodes);
  }

  anchor(nodes: Element[]): void {
    this.anchored = this.anchored.concat(nodes);
  }

  endParagraph(paragraph: Paragraph, inTable: boolean): void {
    if (!inTable) this.endTable();
    const flow = inTable ? (this.cell ??= new Flow(this.flow)) : this.flow;
    for (const run of this.runs.splice(0)) flow.write(...run);
    if (this.anchored.length > 0) flow.anchor(this.anchored.splice(0));
    const label = this.label.trim();
    flow.endParagraph({ ...paragraph, label: /^(o|[^\p{L}\p{N}]+)$/u.test(label) ? "•" : label });
    this.label = "";
  }

  /** Takes a control word that describes or ends a row or a cell. */
  tableWord(word: string, value = 0): void {
    if (word === "trowd") [this.rules, this.isHeader] = [[], false];
    else if (word === "trhdr") this.isHeader = true;
    else if (word === "clvmrg") this.rule.continues = true;
    else if (word === "clmrg") this.rule.joinsLeft = true;
    else if (word === "cellx") {
      this.rules.push({ ...this.rule, right: value });
      this.rule = {};
    } else if (word === "cell") this.endCell();
    else if (word === "row") this.endRow();
  }

  finish(): Element[] {
    this.endParagraph({}, false);
    return this.flow.finish();
  }

  private endCell(): void {
    this.cells.push(this.cell?.finish() ?? []);
    this.cell = undefined;
  }

  private endRow(): void {
    this.rows.push({
      cells: this.cells.splice(0),
      rules: [...this.rules],
      isHeader: this.isHeader,
    });
  }

  /** A cell's span is told only by where its edge lies among those of the other rows. */
  private endTable(): void {
    if (this.cell) this.endCell();
    if (this.cells.length > 0) this.endRow();
    if (this.rows.length === 0) return;
    const all = new Set(this.rows.flatMap(({ rules }) => rules.map(({ right }) => right)));
    const columnAt = new Map<number, number>();
    let [column, previous] = [0, -Infinity];
    for (const edge of [...all].sort((a, b) => a - b)) {
      columnAt.set(edge, edge - previous > SAME_EDGE ? ++column : column);
      previous = edge;
    }
    // Rows with as many cells are aligned, though their edges were dragged apart.
    const isRegular = this.rows.every(({ cells }) => cells.length === this.rows[0]!.cells.length);
    const rows = this.rows.splice(0).map(({ cells: contents, rules, isHeader }): Row => {
      const cells: Cell[] = [];
      let start = 0;
      contents.forEach((content, i) => {
        const { right = NaN, continues, joinsLeft } = rules[i] ?? {};
        const columns = isRegular ? 1 : Math.max((columnAt.get(right) ?? 0) - start, 1);
        start += columns;
        if (joinsLeft && i > 0) cells.at(-1)!.columns! += columns;
        else cells.push({ content, columns, continues });
      });
      return { cells, isHeader };
    });
    this.flow.add([tableOf(rows)]);
  }
}
