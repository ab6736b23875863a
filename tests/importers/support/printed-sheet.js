import { clip, endPath, popGraphicsState, pushGraphicsState, rectangle } from "pdf-lib";
import { pdf } from "./pdf.js";

const [SIZE, LEADING, PADDING, MARGIN, TOP] = [10, 11.7, 1, 60, 700];
const SHARE = { left: 0, top: 0, centre: 0.5, middle: 0.5, right: 1, bottom: 1 };

/**
 * A sheet with no grid, with words at the left of a column and figures at its right. A cell is its
 * text, with `|` where it wraps, or `{ text, across, down, align }`. `bold` counts rows.
 *
 * Chromium draws cell by cell, and pads each row. LibreOffice (`late`) draws wrapped cells last, keeps
 * the space at which a line breaks, and may set rows closer than lines. Both cut text off at a
 * neighbour that is filled, unless it `spills`.
 */
export function printedSheet(rows, options = {}) {
  const { width = 70, bold = 1, upright = "bottom", late = false, spills = false } = options;
  const grid = rows.map((row) =>
    row.map((cell) => ({ across: 1, down: 1, ...(cell.text ? cell : { text: cell }) })),
  );
  const linesOf = ({ text }) => text.split("|");
  const heights = grid.map((row) => {
    const count = Math.max(...row.map((cell) => linesOf(cell).length));
    return count * LEADING + 1.5 - (late ? 0.6 * count : 0);
  });
  const topOf = (y) => TOP - heights.slice(0, y).reduce((sum, height) => sum + height, 0);
  const cells = grid.flatMap((row, y) => row.map((cell, x) => ({ ...cell, x, y })));
  if (late) cells.sort((a, b) => a.text.includes("|") - b.text.includes("|"));

  return pdf([[]], (document, fonts) => {
    const page = document.getPage(0);
    for (const cell of cells.filter(({ text }) => text)) {
      const { x, y, across, down, align = /^[\d.]+$/.test(cell.text) ? "right" : "left" } = cell;
      const [lines, font] = [linesOf(cell), y < bold ? fonts.bold : fonts.body];
      const [left, room] = [MARGIN + x * width, across * width - 2 * PADDING];
      const top = topOf(y) - SHARE[upright] * (topOf(y) - topOf(y + down) - lines.length * LEADING);
      lines.forEach((line, i) => {
        const spare = room - font.widthOfTextAtSize(line, SIZE);
        page.pushOperators(pushGraphicsState());
        if (spare < 0 && !spills && grid[y][x + across]?.text)
          page.pushOperators(rectangle(left, 0, across * width, TOP), clip(), endPath());
        page.drawText(late && i < lines.length - 1 ? `${line} ` : line, {
          x: left + PADDING + SHARE[align] * spare,
          y: top - SIZE - i * LEADING,
          size: SIZE,
          font,
        });
        page.pushOperators(popGraphicsState());
      });
    }
  });
}
