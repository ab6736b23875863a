import assert from "node:assert/strict";
import { test } from "node:test";
import { graphic, odf, pptx, shape } from "./support/office.js";
import { read, texts, unread } from "./support/read.js";

const frame = (role, text) =>
  `<draw:frame presentation:class="${role}"><draw:text-box><text:p>${text}</text:p></draw:text-box></draw:frame>`;
const DECKS = {
  "a.pptx": pptx([
    {
      shapes:
        shape("subTitle", "For the board") + shape("ctrTitle", "Plan") + shape("ftr", "Quillon"),
    },
    { shapes: shape("title", "Old"), isHidden: true },
    {
      shapes: `<p:grpSp>${shape("", "It is on 9 June.")}</p:grpSp>${shape("ftr", "Quillon")}`,
      notes: shape("sldNum", "3") + shape("body", "Mention the discount."),
    },
  ]),
  "a.odp": odf(
    "presentation",
    `<draw:page>${frame("subtitle", "For the board")}${frame("title", "Plan")}${frame("footer", "Quillon")}</draw:page>
    <draw:page draw:style-name="off">${frame("title", "Old")}</draw:page>
    <draw:page>${frame("", "It is on 9 June.")}<presentation:notes>${frame("notes", "Mention the discount.")}</presentation:notes></draw:page>`,
    {
      styles: `<style:style style:name="off" style:family="drawing-page">
        <style:drawing-page-properties presentation:visibility="hidden"/></style:style>`,
    },
  ),
};
for (const [name, deck] of Object.entries(DECKS)) {
  test(`slides come in order, with their numbers and notes: ${name}`, async () => {
    const { title, blocks, unread } = await read(name, deck);
    assert.equal(title, "Plan");
    assert.deepEqual(
      blocks.map(({ page, text }) => [page, text]),
      [
        [undefined, "Quillon"],
        [1, "Slide 1: Plan"],
        [1, "For the board"],
        [3, "Slide 3"],
        [3, "It is on 9 June."],
        [3, "Notes: Mention the discount."],
      ],
    );
    assert.deepEqual(unread, [
      { part: "slide 2", reason: "it is hidden. Unhide it to have it read." },
    ]);
  });
}

test("a chart reads as the table of its numbers", async () => {
  const points = (...values) =>
    values.map((it, i) => `<c:pt idx="${i}"><c:v>${it}</c:v></c:pt>`).join("");
  const chart = `<c:title><c:tx><c:rich><a:p><a:r><a:t>Sales</a:t></a:r></a:p></c:rich></c:tx></c:title>
    <c:ser><c:tx><c:v>Share</c:v></c:tx><c:cat>${points("North", "South")}</c:cat>
    <c:val><c:formatCode>0%</c:formatCode>${points(0.4, 0.6)}</c:val></c:ser>`;
  assert.deepEqual(
    await texts("a.pptx", pptx([{ shapes: graphic('<c:chart r:id="c"/>'), chart }])),
    ["Slide 1", "Sales; Category: North; Share: 40%", "Sales; Category: South; Share: 60%"],
  );
});

test("an embedded object and a large picture are reported, and a logo is not", async () => {
  const picture = (side) =>
    `<p:pic><p:spPr><a:xfrm><a:ext cx="${side}" cy="${side}"/></a:xfrm></p:spPr></p:pic>`;
  const shapes =
    shape("body", "heat", "water") + graphic("<p:oleObj/>") + picture(6e6) + picture(5e5);
  assert.deepEqual(await texts("a.pptx", pptx([{ shapes }])), ["Slide 1", "heat\nwater"]);
  const [object, large, ...rest] = await unread("a.pptx", pptx([{ shapes }]));
  assert.match(object, /^1 embedded object in slide 1: /);
  assert.match(large, /^1 large picture in slide 1: /);
  assert.deepEqual(rest, []);
});
