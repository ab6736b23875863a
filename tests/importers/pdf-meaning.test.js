import assert from "node:assert/strict";
import { test } from "node:test";
import { degrees, PDFHexString, rgb } from "pdf-lib";
import { annotate, drawRaw, foreignPdf, HEIGHT, lines, pdf, rule } from "./support/pdf.js";
import { read, texts } from "./support/read.js";

const textsOf = async (...file) => texts("a.pdf", await pdf(...file));
const at = (x, y, width = 150, height = 16) => ({ x, y: HEIGHT - y - 4, width, height });

function fill(document) {
  const [form, page] = [document.getForm(), document.getPage(0)];
  const add = (field, place) => (field.addToPage(page, place), field);
  add(form.createTextField("a"), at(180, 200)).setText("Riverside Choir");
  const room = form.createDropdown("b");
  room.addOptions(["Small hall", "Great hall"]);
  add(room, at(180, 225)).select("Great hall");
  add(form.createCheckBox("c"), at(60, 290, 12, 12)).check();
  add(form.createCheckBox("d"), at(60, 310, 12, 12));
  form.updateFieldAppearances();
  return form;
}
const LABELS = [
  { text: "Name of the group:", y: 200 },
  { text: "Room:", y: 225 },
  { text: "We need the kitchen.", x: 78, y: 290 },
  { text: "We need the stage.", x: 78, y: 310 },
];

test("a form's values and ticks stand by their labels, flattened or not", async () => {
  for (const adjust of [fill, (document) => fill(document).flatten()]) {
    assert.equal(
      (await textsOf([LABELS], adjust)).join(" "),
      "Name of the group: Riverside Choir Room: Great hall [checked] We need the kitchen. [not checked] We need the stage.",
    );
  }
});

test("a value goes under the label above it, or onto its blank, and a password nowhere", async () => {
  const page = [
    { text: "First name", y: 200 },
    { text: "Last name", x: 260, y: 200 },
    { text: "I will pay __________ pounds each month.", y: 300 },
  ];
  const found = await textsOf([page], (document) => {
    const places = {
      Ada: at(60, 218),
      Byron: at(260, 218),
      45: at(110, 300, 48),
      hunter2: at(60, 400),
    };
    for (const [value, place] of Object.entries(places)) {
      const field = document.getForm().createTextField(`field${value}`);
      field.setText(value);
      field.addToPage(document.getPage(0), { ...place, borderWidth: 0 });
    }
    document.getForm().getTextField("fieldhunter2").enablePassword();
  });
  assert.deepEqual(found, ["First name: Ada Last name: Byron", "I will pay 45 pounds each month."]);
});

test("of a group of buttons, only the chosen one is ticked", async () => {
  const page = [
    { text: "Pets:", y: 200 },
    { text: "Yes", x: 136, y: 200 },
    { text: "No", x: 216, y: 200 },
  ];
  const found = await textsOf([page], (document) => {
    const group = document.getForm().createRadioGroup("pets");
    group.addOptionToPage("yes", document.getPage(0), at(120, 201, 11, 11));
    group.addOptionToPage("no", document.getPage(0), at(200, 201, 11, 11));
    group.select("no");
  });
  assert.deepEqual(found, ["Pets: [not checked] Yes [checked] No"]);
});

test("a typed note fills in its label, and any other stays out of the sentence beside it", async () => {
  const sentence = "The tenant pays the rent on the first day of each month.";
  const found = await textsOf(
    [
      [
        { text: "Signed by:", y: 200 },
        { text: sentence, y: 300 },
      ],
    ],
    (document) => {
      const note = (Subtype, text, x, y) =>
        annotate(document.getPage(0), {
          Subtype,
          Contents: PDFHexString.fromText(text),
          Rect: [x, HEIGHT - y - 4, x + 90, HEIGHT - y + 12],
        });
      note("FreeText", "Ada Byron", 130, 200);
      note("FreeText", "Agreed: the fifth", 400, 300);
      note("Text", "Ask the agent", 400, 500);
    },
  );
  assert.deepEqual(found, [
    "Signed by: Ada Byron",
    sentence,
    "Note: Agreed: the fifth",
    "Note: Ask the agent",
  ]);
});

test("struck-out words go, and underlined words and those that a long line crosses stay", async () => {
  const page = [200, 250, 300, 350].map((y) => ({ text: "Pay within 60 14 days.", y }));
  const found = await textsOf([page], (document, { body }) => {
    const [from, to] = ["Pay within ", "Pay within 60"].map(
      (text) => 60 + body.widthOfTextAtSize(text, 11),
    );
    const sheet = document.getPage(0);
    rule(sheet, [from, 197], [to, 197]);
    const [top, bottom] = [HEIGHT - 240, HEIGHT - 253];
    annotate(sheet, {
      Subtype: "StrikeOut",
      Rect: [from, bottom, to, top],
      QuadPoints: [from, top, to, top, from, bottom, to, bottom],
    });
    rule(sheet, [from, 301.5], [to, 301.5]);
    rule(sheet, [20, 347], [500, 347]);
  });
  assert.deepEqual(found, [
    ...Array(2).fill("Pay within 14 days."),
    ...Array(2).fill("Pay within 60 14 days."),
  ]);
});

test("bold that is drawn twice is read once, letter by letter or whole", async () => {
  const text = "All 500 fill 1100.";
  const twice = (piece) => [piece, { ...piece, x: piece.x + 0.4 }];
  const letters = [...text].flatMap((letter, i) =>
    twice({ text: letter, x: 60 + i * 6.6, y: 200, font: "code" }),
  );
  assert.deepEqual(await textsOf([letters]), [text]);
  assert.deepEqual(await textsOf([twice({ text, x: 60, y: 200 })]), [text]);
});

test("raised and lowered text stays in its sentence, apart from the number before it", async () => {
  const found = await textsOf([[]], (document, { body }) => {
    const font = document.getPage(0).node.newFontDictionary("F", body.ref);
    const shifted = (text, rise) => `${font} 8 Tf ${rise} Ts (${text}) Tj ${font} 10 Tf 0 Ts`;
    drawRaw(
      document.getPage(0),
      `BT ${font} 10 Tf 60 600 Td (Use 10) Tj ${shifted("-4", 6)} ( g of CO) Tj ${shifted("2", -3)} ( for $250) Tj ${shifted("1", 5)} ( a day.) Tj ET`,
    );
  });
  assert.deepEqual(found, ["Use 10^-4 g of CO2 for $250 a day."]);
});

test("drawn bullets make a list, and the key of a chart makes no check boxes", async () => {
  const items = lines(200, ["return the keys", "clean the oven", "read the meter"], { x: 85 });
  const found = await textsOf([[...items, { text: "Sales.", x: 85, y: 400 }]], (document) => {
    for (const { y } of items)
      document
        .getPage(0)
        .drawCircle({ x: 75, y: HEIGHT - y + 3.5, size: 1.8, color: rgb(0, 0, 0) });
    document
      .getPage(0)
      .drawRectangle({ ...at(70, 397, 9, 9), color: rgb(1, 0, 0), borderWidth: 1 });
  });
  assert.deepEqual(found, ["return the keys\nclean the oven\nread the meter", "Sales."]);
});

test("a letterhead is kept once, without its page number", async () => {
  const sheet = (number, text) => [
    { text: "Invoice 2041, due 3 May", y: 40 },
    { text: `Page ${number} of 2`, x: 450, y: 40 },
    { text, y: 200 },
  ];
  assert.deepEqual(
    await textsOf([sheet(1, "We fixed the roof."), sheet(2, "We fixed the gate.")]).then((all) =>
      all.join(" "),
    ),
    "Invoice 2041, due 3 May We fixed the roof. We fixed the gate.",
  );
});

test("a font may rely on one of Adobe's character maps", async () => {
  const file = await foreignPdf(["ごみは火曜日に出してください。"], {
    ordering: "Japan1",
    encoding: "UniJIS-UCS2-H",
  });
  const { blocks, unread } = await read("a.pdf", file);
  assert.deepEqual([blocks[0].text, unread], ["ごみは火曜日に出してください。", []]);
});

test("a Korean word that is broken at a line's end is whole", async () => {
  const korean = async (...all) =>
    texts("a.pdf", await foreignPdf(all, { ordering: "Korea1", encoding: "UniKS-UCS2-H" }));
  assert.deepEqual(
    await korean("회사는 계약에 따라 보", "험금을 지급하고 모든 ", "서류를 보관한다."),
    ["회사는 계약에 따라 보험금을 지급하고 모든 서류를 보관한다."],
  );
  // With no space drawn at any line's end, the word's other use shows that it is one.
  assert.deepEqual(
    await korean("보험 계약에 따라서 보", "험금을 지급하고 모든", "서류를 보관한다."),
    ["보험 계약에 따라서 보험금을 지급하고 모든 서류를 보관한다."],
  );
});

test("right-to-left text is in the order in which it was typed, with its numbers and foreign words", async () => {
  const back = (text) => [...text].reverse().join("");
  const hebrew = `.${back("לחודש")} New York ${back("בעיר")} 1,250.50 ${back("המחיר הוא")}`;
  assert.deepEqual(await texts("a.pdf", await foreignPdf([hebrew])), [
    "המחיר הוא 1,250.50 בעיר New York לחודש.",
  ]);
  const english = `They greet with ${back("שלום עליכם")} each day.`;
  assert.deepEqual(await texts("a.pdf", await foreignPdf([english])), [
    "They greet with שלום עליכם each day.",
  ]);
});

test("text that is set sideways follows its page, and a stamp on every page is read once", async () => {
  const stamp = { text: "Valid until 3 May.", x: 30, y: 500, rotate: degrees(90) };
  const pages = ["We fixed the roof and the wall.", "We fixed the gate and the fence."].map(
    (text) => [stamp, { text, y: 200 }],
  );
  assert.deepEqual(await textsOf(pages), [`${pages[0][1].text} ${pages[1][1].text}`, stamp.text]);
});
