// The values here were read off the rendered pages, by a model.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { inShared, needsShared } from "../support/paths.js";
import { read, tables } from "./support/read.js";

async function textsOf(...path) {
  const { blocks, unread } = await read(path.at(-1), readFileSync(inShared(...path)));
  assert.deepEqual(unread, []);
  return blocks.map(({ text }) => text);
}

const CHECKED = {
  "REPAIR-2022-INV-001_multipage.pdf": [
    "Year: 2022",
    "Make: Jeep",
    "VIN: 1C4RJFBG2NC123456",
    "Insured name: Bruce Wayne",
    "Claim #: 999",
    "Body Labor; Hours: 2; Rate: 150; Cost: 300",
  ],
  "movie-theater-booking-2024.pdf": [
    "Order Type: Premium Package",
    "Cinema: Downtown Multiplex",
    "Start Date: 12/20/24; End Date: 12/31/24; # Shows: 48; Gross Amount: $12,500.00",
    "Ln: 2; Screen: SCR-2; Start: 12/20/24; End: 12/31/24; Movie Title: Winter Wonderland; Format: Standard",
    "Movie Title: New Year Mystery; Format: 4DX; Showtime: 9:30 PM; Days: Daily; Shows: 12; Rate: $300; Type: PM; Total: $3,600",
  ],
  "nics-background-checks-2015-11.pdf": [
    "State / Territory: Alaska; Permit: 209; Handgun: 3,062; Long Gun: 3,209; *Other: 191",
    "Pre-Pawn Handgun: 14; Pre-Pawn Long Gun: 15; Pre-Pawn *Other: 0; Redemption Handgun: 2,179",
    "State / Territory: California; Permit: 98 452; Handgun: 41 181; Long Gun: 35 007; *Other: 4 559",
    "State / Territory: Wyoming; Permit: 383; Handgun: 1,745",
    "Totals: 2,236,457",
  ],
  "pdffill-demo.pdf": [
    "Goto Page 3: Arrow Tool",
    "Point Snapping and Hold SHIFT Key",
    "Note: Add PDF Action into this Shape.",
  ],
  "normal_4pages.pdf": [
    "국내 확진자는 9,661명, 사망자는 158명으로 나타났다.",
    "코로나-19를 과연 질병으로 보아야 할지",
    "구분: 분류; 개정전: 1군 감염병; 개정후: 1급 감염병",
  ],
  "right_to_left_01.pdf": [
    "تعتبر البرمجة بلغة R و Python من الأدوات القوية التي يمكن أن تعزز الإنتاجية وتساعد في إيجاد حلول فعالة للمشكلات.",
  ],
  "fake-bold-sample.pdf": ["BOLD TEXT SAMPLE", "Testing Deduplication"],
};

for (const [name, values] of Object.entries(CHECKED)) {
  test(`${name} reads as it looks`, needsShared, async () => {
    const texts = await textsOf("samples", name);
    assert.deepEqual(
      values.filter((value) => !texts.some((text) => text.includes(value))),
      [],
    );
  });
}

test(
  "every notice of a 16-page report has its own cells, under their headers",
  needsShared,
  async () => {
    const texts = await textsOf("samples", "ca-warn-report.pdf");
    const notices = texts.filter((text) =>
      /^Notice Date: \S+; Effective: \S+; Received: \S+; Company: .+; City: .+; No\. Of: \d+; Layoff\/Closure: /.test(
        text,
      ),
    );
    assert.equal(notices.length, texts.filter((text) => /\d\/\d{4};/.test(text)).length);
    assert.match(
      notices[0],
      /06\/22\/2015.*03\/25\/2016.*07\/01\/2015.*Maxim Integrated Product; City: San Jose; No. Of: 150/,
    );
    assert.match(notices.at(-1), /03\/21\/2016.*Rockwell Collins, Inc.; City: Poway; No. Of: 2;/);
    assert.ok(
      texts.some((text) =>
        text.startsWith("Summary by Month: Total; Notices: 632; Employees Affected: 53,454"),
      ),
    );
  },
);

test("a real rewrite is read without the words that it struck out", needsShared, async () => {
  const texts = await textsOf(
    "corpus/plain-language-guidelines",
    "exercises_all_writing_classes.pdf",
  );
  assert.match(
    texts.join("\n"),
    /^\(b\) Exceed a speed of 15 miles per hour unless posted otherwise\.$/m,
  );
});

const tablesOf = (name) => tables(name, readFileSync(inShared("samples", name)));

test(
  "an estimate's totals are in order, each on its own page, and are no items",
  needsShared,
  async () => {
    const name = "REPAIR-2022-INV-001_multipage.pdf";
    const { blocks } = await read(name, readFileSync(inShared("samples", name)));
    assert.deepEqual(
      blocks
        .filter(({ text }) => /^(Subtotal|Sales|GRAND|Note)/.test(text))
        .map(({ page, text }) => `${page} ${text}`),
      [
        "1 Subtotal; Cost: 2,730",
        "1 Sales Tax; Rate: 10.20%; Cost: 278.46",
        "1 GRAND TOTAL; Cost: 5,738",
        "1 Note Minor rear bumper repair",
        "2 Subtotal; Cost: 100,629",
        "2 Sales Tax; Rate: 10.20%; Cost: 10264.158",
        "2 GRAND TOTAL; Cost: 211,522",
        "2 Note Minor rear bumper repair",
      ],
    );
    assert.deepEqual(
      (await tablesOf(name)).map(({ name, rows }) => [name, sum(rows, 4)]),
      [
        ["Estimate Totals", 2730],
        ["Estimate Totals", 100_629],
      ],
    );
  },
);

test("the rows of a real table add up to its printed totals", needsShared, async () => {
  const [{ rows }] = await tablesOf("nics-background-checks-2015-11.pdf");
  assert.deepEqual([sum(rows, 1), sum(rows, 2), sum(rows, -1)], [804_006, 671_330, 2_236_457]);
});

function sum(rows, column) {
  return rows.reduce((total, cells) => total + Number(cells.at(column)), 0);
}
