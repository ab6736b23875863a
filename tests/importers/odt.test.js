import assert from "node:assert/strict";
import { test } from "node:test";
import { odf } from "./support/office.js";
import { assertRefused, outline, texts } from "./support/read.js";

test("headings and lists are numbered as shown, and a list counts on", async () => {
  const level = (name, depth, more) =>
    `<text:${name} text:level="${depth}" style:num-format="1" text:display-levels="${depth}" ${more}/>`;
  const list = (text, more) =>
    `<text:list text:style-name="L" ${more}><text:list-item><text:p>${text}</text:p></text:list-item></text:list>`;
  const file = odf(
    "text",
    `<text:h text:outline-level="1">Fees</text:h><text:h text:outline-level="2">Rent</text:h>
      ${list("Sign", "")}<text:p>Then:</text:p>${list("Pay", 'text:continue-numbering="true"')}`,
    {
      styles: `<text:list-style style:name="L">${level("list-level-style-number", 1, 'style:num-suffix=")"')}</text:list-style>`,
      common: `<text:outline-style>${level("outline-level-style", 1, "")}${level("outline-level-style", 2, "")}</text:outline-style>`,
    },
  );
  assert.deepEqual(await outline("a.odt", file), [
    "h1: 1 Fees",
    "h2: 1.1 Rent",
    "paragraph: 1) Sign",
    "paragraph: Then:",
    "paragraph: 2) Pay",
  ]);
});

test("the text is what a reader sees, and a footnote follows its section", async () => {
  const body = `<text:tracked-changes><text:deletion><text:p>60</text:p></text:deletion></text:tracked-changes>
    <text:table-of-content><text:p>Keys 2</text:p></text:table-of-content>
    <text:p>Give<text:s/>30 days<office:annotation><text:p>Too few?</text:p></office:annotation>.<text:note>
      <text:note-citation>1</text:note-citation><text:note-body><text:p>Not in August.</text:p></text:note-body></text:note></text:p>
    <text:section text:display="none"><text:p>Old terms.</text:p></text:section>
    <text:p>Pay by card.</text:p><text:h>Keys</text:h>`;
  assert.deepEqual(await texts("a.odt", odf("text", body)), [
    "Give 30 days.",
    "Pay by card.",
    "Not in August.",
    "Keys",
  ]);
});

test("a locked file is reported", async () => {
  const files = { "META-INF/manifest.xml": "<manifest:encryption-data/>" };
  await assertRefused("a.odt", odf("text", "", { files }), "unreadable_file", /password/);
});
