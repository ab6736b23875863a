/** Each kind of damage to a text's meaning, in every format that can hold it. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { docx, p, run, table } from "./support/docx.js";
import { epub } from "./support/epub.js";
import { eml, mbox } from "./support/mail.js";
import {
  drawnRun,
  graphic,
  odf,
  odfRows,
  odfStruck,
  pptx,
  shape,
  STYLE,
  xlsx,
} from "./support/office.js";
import { read, texts, unread } from "./support/read.js";
import { relations, zip } from "./support/zip.js";

const rtf = (body) => `{\\rtf1\\ansi ${body}}`;
const slide = (...paragraphs) => pptx([{ shapes: shape("", ...paragraphs) }]);
const html = { type: "text/html" };

/** A test for each file, that its last blocks are `expected`. A name may open with a remark. */
function inEach(title, expected, files) {
  for (const [name, content] of Object.entries(files)) {
    test(`${title}: ${name}`, async () => {
      assert.deepEqual((await texts(name, content)).slice(-expected.length), expected);
    });
  }
}

const struckStyle = `<w:style w:styleId="Gone"><w:rPr><w:dstrike/></w:rPr></w:style>`;
inEach("what is struck out is left out", ["Pay within 14 days."], {
  "a.md": "Pay within ~~60~~14 days.\n\n~~Or never.~~",
  "tags.html": "<p>Pay within <s>90</s><del>60</del><strike>30</strike>14 days.",
  "style.html": `<p>Pay within <b style="text-decoration: underline line-through">60</b>14 days.`,
  "rule.html": `<style>/* {} */ a:hover, p::after, .price .old {text-decoration:line-through}</style>
    <p class=price><a>Pay</a> within <i class=old>60</i>14 days.`,
  "a.epub": epub(
    { "1.xhtml": `<link href="s.css"/><p>Pay within <i class="x">60</i>14 days.</p>` },
    { "book/s.css": ".x { text-decoration-line: line-through }" },
  ),
  "a.docx": docx(
    p(run("Pay within ") + run("60", "<w:strike/>") + run("14 days.", '<w:strike w:val="0"/>')),
  ),
  "style.docx": docx(
    p(run("Pay within ") + run("60", '<w:rStyle w:val="Gone"/>') + run("14 days.")),
    { styles: struckStyle },
  ),
  "a.odt": odf("text", `<text:p>Pay within ${odfStruck("60")}14 days.</text:p>`),
  "a.ods": odf(
    "spreadsheet",
    `<table:table>${odfRows([[`Pay within ${odfStruck("60")}14 days.`]])}</table:table>`,
  ),
  "a.rtf": rtf("Pay within {\\strike 60}\\striked1 30\\striked0{\\deleted 20}{\\v 10}14 days."),
  "a.pptx": slide(
    drawnRun("Pay within ") + drawnRun("60", 'strike="sngStrike"') + drawnRun("14 days."),
  ),
  "a.xlsx": xlsx(
    { Sheet1: [[{ xml: 't="s"><v>0</v>' }], [["Or never.", STYLE.struck]]] },
    {
      strings:
        "<si><r><t>Pay within </t></r><r><rPr><strike/></rPr><t>60</t></r><r><t>14 days.</t></r></si>",
    },
  ),
  "a.eml": eml("<p>Pay within <s>60</s>14 days.", html),
});

test("what is struck out keeps its neighbours in place", async () => {
  const page = `<table><tr><th>Item<th>Was<th>Now<tr><td>Tea<td style="text-decoration:line-through">4<td>3</table>
    <ol><li><s>Call</s><li>Write</ol><h2><del>Refunds</del></h2><p>Ask at the desk.`;
  assert.deepEqual(await texts("a.html", page), [
    "Item: Tea; Now: 3",
    "Left empty: Was",
    "2. Write",
    "[struck out]",
    "Ask at the desk.",
  ]);
});

test("a task that is ticked and struck out is done, not withdrawn", async () => {
  assert.deepEqual(await texts("a.md", "- [x] ~~Book the hall~~\n- [x] Pay ~~90~~ 120"), [
    "[checked] Book the hall\n[checked] Pay 120",
  ]);
});

const field = (type, inner = "") =>
  `<w:r><w:fldChar w:fldCharType="${type}">${inner}</w:fldChar></w:r>`;
const formField = (data) => field("begin", `<w:ffData>${data}</w:ffData>`) + field("end");
const control = (
  state,
) => `<w:sdt><w:sdtPr><w14:checkbox><w14:checked w14:val="${state}"/></w14:checkbox></w:sdtPr>
  <w:sdtContent>${run("?")}</w:sdtContent></w:sdt>`;
const symbol = (code) => `<w:r><w:sym w:font="Wingdings" w:char="${code}"/></w:r>`;
const rtfBox = (form) =>
  `{\\field{\\*\\fldinst FORMCHECKBOX {\\*\\formfield{\\fftype1${form}}}}{\\fldrslt}}`;
const choices = (on, off) => docx(p(on + run("Kitchen ") + off + run("Stage")));
inEach("a box keeps its tick", ["[checked] Kitchen [not checked] Stage"], {
  "a.txt": "☒ Kitchen ☐ Stage",
  "a.html": "<label><input type=checkbox checked>Kitchen</label> <input type=radio>Stage",
  "control.docx": choices(control(1), control(0)),
  "form.docx": choices(
    formField('<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>'),
    formField('<w:checkBox><w:default w:val="0"/></w:checkBox>'),
  ),
  "symbol.docx": choices(symbol("F0FE"), symbol("F0A8")),
  "a.rtf": rtf(`${rtfBox("\\ffres1\\ffdefres0")}Kitchen ${rtfBox("\\ffres25\\ffdefres0")}Stage`),
  "a.odt": odf(
    "text",
    `<office:forms><form:checkbox xml:id="a" form:current-state="checked" form:label="Kitchen"/>
      <form:checkbox xml:id="b" form:label="Stage"/></office:forms>
      <text:p><draw:control draw:control="a"/> <draw:control draw:control="b"/></text:p>`,
  ),
  "a.pptx": slide("☑ Kitchen ☐ Stage"),
  "a.xlsx": xlsx(
    { Sheet1: [] },
    {
      files: {
        "xl/worksheets/_rels/0.xml.rels": relations({ v: ["vmlDrawing", "../form.vml"] }),
        "xl/form.vml": `<xml>${[
          ["Kitchen", 1],
          ["Stage", 0],
        ]
          .map(
            ([
              label,
              state,
            ]) => `<v:shape><v:textbox>${label}</v:textbox><x:ClientData ObjectType="Checkbox">
            <x:Anchor>1, 0, 2, 0, 2, 0, 2, 9</x:Anchor><x:Checked>${state}</x:Checked></x:ClientData></v:shape>`,
          )
          .join("")}</xml>`,
      },
    },
  ),
});

test("a cross beside ticks is only called crossed, and a box with no state is reported", async () => {
  assert.deepEqual(await texts("a.txt", "☑ Wifi ☒ Pets"), ["[checked] Wifi [crossed] Pets"]);
  const file = rtf("{\\field{\\*\\fldinst FORMCHECKBOX}{\\fldrslt}}Kitchen");
  assert.deepEqual(await texts("a.rtf", file), ["Kitchen"]);
  assert.match((await unread("a.rtf", file)).join(), /^1 check box with no state: /);
});

test("each file of an archive and each mail settles its own crosses", async () => {
  const [form, list] = ["☒ Pets ☐ Smoking", "☑ Wifi ☒ Pool"];
  for (const file of [
    ["a.zip", zip({ "a.txt": form, "b.txt": list })],
    ["a.mbox", mbox(eml(form), eml(list))],
    ["a.eml", eml(form, { attachments: { "b.txt": list } })],
  ]) {
    assert.deepEqual(
      (await texts(...file)).filter((text) => /Pets|Pool/.test(text)),
      ["[checked] Pets [not checked] Smoking", "[checked] Wifi [crossed] Pool"],
    );
  }
});

inEach(
  "a box on the line under its label stays with it",
  ["Pets [checked]", "Smoking [not checked]"],
  {
    "a.txt": "Rules of the house.\n\nPets\n☑\n\nSmoking\n☐\n",
    "a.md": "Pets\n\n✓\n\nSmoking\n\n☐\n",
    "list.html": "<div><p>Pets<p>✔</div><ul><li><p>Smoking<p><input type=checkbox></ul>",
    "a.docx": docx(p("Pets") + p(control(1)) + p("Smoking") + p(control(0))),
    "paragraph.docx": docx(
      p("Pets") + control(1).replace(run("?"), p("☒")) + p("Smoking") + p("☐"),
    ),
    "a.rtf": rtf("Pets\\par \\u9745?\\par Smoking\\par \\u9744?\\par"),
  },
);

test("a lone mark keeps its place where its label is unclear, and a page's own switch is none", async () => {
  const page = `<input type=checkbox id=nav-toggle><h2>Backup</h2><p>✓<h2>Support</h2><p>✗
    <h2>Rules</h2><p>Choose.<div><div><input type=checkbox checked></div><div>Pets</div></div>`;
  assert.deepEqual(await texts("a.html", page), [
    "Backup",
    "[checked]",
    "Support",
    "[crossed]",
    "Rules",
    "Choose.",
    "[checked] Pets",
  ]);
});

const scripts = (text, raised, lowered) =>
  text("10") +
  raised("3") +
  text(" is not log") +
  lowered("2") +
  text("8 of H") +
  lowered("2") +
  text("O");
const within =
  (open, close = "</span>") =>
  (text) =>
    open + text + close;
const wordScripts = (up, down) =>
  docx(
    p(
      scripts(
        run,
        (it) => run(it, up),
        (it) => run(it, down),
      ),
    ),
  );
const odfScript = (name, position) =>
  `<style:style style:name="${name}" style:family="text"><style:text-properties style:text-position="${position} 58%"/></style:style>`;
inEach(
  "raised and lowered digits do not fuse with their neighbours",
  ["10^3 is not log_2 8 of H2O"],
  {
    "a.html": scripts(String, within("<sup>", "</sup>"), within("<sub>", "</sub>")),
    "style.html": scripts(
      String,
      within('<span style="vertical-align:super">'),
      within('<span style="vertical-align:sub">'),
    ),
    "class.html": `<style>.a{vertical-align:.4em}.b{position:relative;top:3pt}</style>${scripts(String, within("<span class=a>"), within("<span class=b>"))}`,
    "a.docx": wordScripts('<w:vertAlign w:val="superscript"/>', '<w:vertAlign w:val="subscript"/>'),
    "position.docx": wordScripts('<w:position w:val="8"/>', '<w:position w:val="-4"/>'),
    "a.rtf": rtf(scripts(String, within("{\\super ", "}"), within("{\\sub ", "}"))),
    "a.pptx": slide(
      scripts(
        drawnRun,
        (it) => drawnRun(it, 'baseline="30000"'),
        (it) => drawnRun(it, 'baseline="-25000"'),
      ),
    ),
    "a.odt": odf(
      "text",
      `<text:p>${scripts(String, ...["U", "D"].map((it) => within(`<text:span text:style-name="${it}">`, "</text:span>")))}</text:p>`,
      { styles: odfScript("U", "super") + odfScript("D", "-33%") },
    ),
    "a.xlsx": xlsx({
      Sheet1: [
        [
          {
            xml: `t="inlineStr"><is>${scripts(...["baseline", "superscript", "subscript"].map((it) => within(`<r><rPr><vertAlign val="${it}"/></rPr><t>`, "</t></r>")))}</is>`,
          },
        ],
      ],
    }),
  },
);

inEach("a figure that is only moved is no power", ["Add 1 1/2 cups for 500"], {
  "a.html":
    'Add 1<sup>1</sup>&frasl;<sub>2</sub> cups for <span style="vertical-align:top">500</span>',
  "a.docx": docx(p(run("Add 1 1/2 cups for ") + run("500", '<w:position w:val="1"/>'))),
});

test("an equation's figure is struck out only if its switch is on", async () => {
  const figure = (text, look) => `<m:r><w:rPr>${look}</w:rPr><m:t>${text}</m:t></m:r>`;
  const equation = figure("5", '<w:strike w:val="0"/>') + figure("7", "<w:dstrike/>") + m("0");
  assert.deepEqual(await texts("a.docx", docx(p(`<m:oMath>${equation}</m:oMath>`))), ["50"]);
});

inEach("a form shows what was filled in, and no prompt", ["Group: Choir Room: Hall Phone:"], {
  "a.html": `Group: <input value=Choir><input type=password value=x><input type=hidden value=y>
    Room: <select><option>Loft<option selected>Hall</select> Phone: <input placeholder=555>`,
  "a.docx": docx(
    p(
      run("Group: Choir Room: ") +
        formField(
          '<w:ddList><w:result w:val="1"/><w:listEntry w:val="Loft"/><w:listEntry w:val="Hall"/></w:ddList>',
        ) +
        run(" Phone: ") +
        run("Click here to enter text.", '<w:rStyle w:val="PlaceholderText"/>'),
    ),
  ),
});

const m = (text) => `<m:r><m:t>${text}</m:t></m:r>`;
const omml = `<m:oMath>${m("1")}<m:f><m:num>${m("1")}</m:num><m:den>${m("2")}</m:den></m:f>${m("+")}
  <m:rad><m:deg/><m:e><m:sSup><m:e>${m("𝑥")}</m:e><m:sup>${m("2")}</m:sup></m:sSup></m:e></m:rad></m:oMath>`;
const mathml = `<math><semantics><mrow><mn>1</mn><mfrac><mn>1</mn><mn>2</mn></mfrac><mo>+</mo>
  <msqrt><msup><mi>x</mi><mn>2</mn></msup></msqrt></mrow><annotation>tex</annotation></semantics></math>`;
inEach("an equation is kept, on one line", ["Add 1 1/2 +√(x^2) litres."], {
  "a.docx": docx(p(run("Add ") + omml + run(" litres."))),
  "a.pptx": slide(`${drawnRun("Add ")}<a14:m>${omml}</a14:m>${drawnRun(" litres.")}`),
  "a.html": `Add ${mathml} litres.`,
  "wiki.html": `Add <span style="display: none">${mathml}</span><img alt="tex"> litres.`,
  "katex.html": `Add <span><span>${mathml}</span><span class="katex-html">112+x2</span></span> litres.`,
  "a.odt": odf(
    "text",
    '<text:p>Add <draw:frame><draw:object xlink:href="./Object 1"/></draw:frame> litres.</text:p>',
    {
      files: { "Object 1/content.xml": mathml },
    },
  ),
  "a.rtf":
    rtf(`Add {\\mmath{\\*\\moMath{\\mr\\mscr0 1}{\\mf{\\mnum{\\mr 1}}{\\mden{\\mr 2}}}{\\mr +}{\\mrad{\\mdeg}
    {\\me{\\msSup{\\me{\\mr x}}{\\msup{\\mr 2}}}}}}{\\mmathPict{\\pict 00}}} litres.`),
});

test("the stars of arithmetic in Markdown are no emphasis, and prices are no equation", async () => {
  assert.deepEqual(await texts("a.md", "2*3*4 is $a*b*c$, at $5 *each* or $9."), [
    "2*3*4 is $a*b*c$, at $5 each or $9.",
  ]);
});

inEach("a letter in a font of symbols is the one shown", ["Take 5 μg"], {
  "a.docx": docx(p(run("Take 5 ") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("g"))),
  "a.rtf": rtf("{\\fonttbl{\\f0 Arial;}{\\f1\\fcharset2 Symbol;}}Take 5 {\\f1 m}g"),
});

const tables = (rows) => {
  const each = (open, cell, close) => rows.map((row) => open + row.map(cell).join("") + close);
  const drawnCell = (text) => `<a:tc><a:txBody><a:p>${drawnRun(text)}</a:p></a:txBody></a:tc>`;
  return {
    "a.html": `<table>${each("<tr>", (text) => `<td>${text}`, "").join("")}</table>`,
    "a.md": each("|", (text) => `${text}|`, "")
      .toSpliced(1, 0, "|-".repeat(rows[0].length))
      .join("\n"),
    "a.csv": rows.join("\n"),
    "a.docx": docx(table(rows)),
    "a.odt": odf("text", `<table:table>${odfRows(rows)}</table:table>`),
    "a.ods": odf("spreadsheet", `<table:table>${odfRows(rows)}</table:table>`),
    "a.xlsx": xlsx({ Sheet1: rows }),
    "a.pptx": pptx([
      { shapes: graphic(`<a:tbl>${each("<a:tr>", drawnCell, "</a:tr>").join("")}</a:tbl>`) },
    ]),
    "a.rtf": rtf(each("\\trowd\\intbl ", (text) => `${text}\\cell `, "\\row").join("")),
  };
};
const cells = (...lines) => tables(lines.map((line) => line.split("|")));

inEach(
  "labels beside their values are no header",
  ["Year: 2022; Make: Jeep", "Trim: Sport; Doors: 4"],
  cells("Year|2022|Make|Jeep", "Trim|Sport|Doors|4"),
);
inEach(
  "nor are those of two columns",
  ["Customer: Ada Berg", "Invoice: 2291", "Total: 95"],
  cells("Customer|Ada Berg", "Invoice|2291", "Total|95"),
);
inEach(
  "a header of four columns is one",
  ["Name: Ada; 2022: 3; Team: North; 2023: 4", "Name: Li; 2022: 5; Team: West; 2023: 6"],
  cells("Name|2022|Team|2023", "Ada|3|North|4", "Li|5|West|6"),
);
inEach(
  "a box goes with the label in the next cell",
  ["[checked] Tea", "[not checked] Milk"],
  cells("☑|Tea", "☐|Milk"),
);
inEach(
  "a row of units joins its header",
  ["Part: Lid; Mass (kg): 2; Price ($): 3"],
  cells("Part|Mass|Price", "-|kg|$", "Lid|2|3"),
);

const margin = `Quillon Heating, invoice QH-2291. Page `;
const pageField = `${field("begin")}<w:r><w:instrText> PAGE </w:instrText></w:r>${field("separate")}${run("1")}${field("end")}`;
const section = `<w:sectPr><w:headerReference w:type="default" r:id="h"/><w:headerReference w:type="first" r:id="off"/>
  <w:footerReference w:type="default" r:id="f"/></w:sectPr>`;
const LETTERS = {
  "a.docx": docx(
    p("We serviced it.", section) + section,
    { header1: p(run(margin) + pageField), header2: p("DRAFT"), footer1: p("Pay by 14 March.") },
    {
      "word/_rels/document.xml.rels": relations({
        h: ["header", "header1.xml"],
        off: ["header", "header2.xml"],
        f: ["footer", "footer1.xml"],
      }),
    },
  ),
  "a.odt": odf("text", "<text:p>We serviced it.</text:p>", {
    common: `<style:master-page style:name="Standard">
      <style:header><text:p>${margin}<text:page-number>1</text:page-number></text:p></style:header>
      <style:footer><text:p>Pay by 14 March.</text:p></style:footer></style:master-page>`,
  }),
  "a.rtf":
    rtf(`{\\headerr ${margin}\\chpgn\\par}{\\headerl ${margin}{\\field{\\*\\fldinst PAGE}{\\fldrslt 2}}}
    {\\footer Pay by 14 March.}We serviced it.`),
  "a.html": `<header>Quillon Heating, invoice QH-2291.</header><main>We serviced it.</main><footer>Pay by 14 March.</footer>`,
};
for (const [name, content] of Object.entries(LETTERS)) {
  test(`a letterhead is kept once, without its page number: ${name}`, async () => {
    assert.deepEqual((await texts(name, content)).sort(), [
      "Pay by 14 March.",
      "Quillon Heating, invoice QH-2291.",
      "We serviced it.",
    ]);
  });
}

test("a placeholder is no title, so the file's name serves", async () => {
  const titled = async (title) => [
    (await read("a.html", `<title>${title}</title><p>Rent.`)).title,
    (await read("a.md", `---\ntitle: "${title}"\n---\nRent.`)).title,
    (
      await read(
        "a.docx",
        docx(p("Rent."), {}, { "docProps/core.xml": `<dc:title>${title}</dc:title>` }),
      )
    ).title,
    (await read("a.rtf", rtf(`{\\info{\\title ${title}}{\\author Li}}Rent.`))).title,
  ];
  for (const title of [
    "(anonymous)",
    "Untitled document",
    "Document1",
    "PowerPoint Presentation",
    "[Document title]",
    "Microsoft Word - a.doc",
  ]) {
    assert.deepEqual(await titled(title), Array(4).fill(undefined), title);
  }
  assert.deepEqual(await titled("Untitled Goose Game"), Array(4).fill("Untitled Goose Game"));
});

const odfLevel = (level, format) =>
  `<text:list-level-style-number text:level="${level}" style:num-format="${format}" text:display-levels="${level}" text:start-value="${level === 2 ? 18 : 1}"/>`;
const wordLevel = (level, format, text) =>
  `<w:lvl w:ilvl="${level}"><w:start w:val="${level === 1 ? 18 : 1}"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`;
inEach("a level with no number leaves no dot in a clause's", ["18.1 Notices are written."], {
  "a.docx": docx(
    p("Notices are written.", '<w:numPr><w:ilvl w:val="2"/><w:numId w:val="1"/></w:numPr>'),
    {
      numbering: `<w:abstractNum w:abstractNumId="0">${wordLevel(0, "none", "")}${wordLevel(1, "decimal", "%2")}
      ${wordLevel(2, "decimal", "%1.%2.%3")}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>`,
    },
  ),
  "a.odt": odf(
    "text",
    `<text:list text:style-name="L"><text:list-item>${"<text:list><text:list-item>".repeat(2)}
      <text:p>Notices are written.</text:p>${"</text:list-item></text:list>".repeat(3)}`,
    {
      styles: `<text:list-style style:name="L">${odfLevel(1, "")}${odfLevel(2, "1")}${odfLevel(3, "1")}</text:list-style>`,
    },
  ),
});
