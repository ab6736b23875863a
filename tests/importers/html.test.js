import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { assertRefused, outline, read, SEEDED, texts } from "./support/read.js";

test("a saved page keeps its content and loses its furniture", async () => {
  const page = `<!doctype html><title>Returns | Shop</title><style>p{}</style>
    <header><a href="/">Shop</a></header><nav>Home</nav>
    <div class="cookie-banner">We use cookies.</div>
    <ul><li><a href="#when">When</a><li><a href="#how">How</a></ul>
    <h2 id="when">When<a href="#when">¶</a></h2><p>Within 30&nbsp;days.<script>track()</script>
    <p hidden>Old text<footer>© Shop</footer>`;
  assert.deepEqual(await read("a.html", page), {
    title: "Returns | Shop",
    blocks: [
      { kind: "heading", level: 2, text: "When", anchor: "when" },
      { kind: "paragraph", text: "Within 30 days.", anchor: "when" },
    ],
    unread: [],
  });
});

test("content is not mistaken for furniture", async () => {
  const page = `<div class="menu"><h1>Lunch</h1></div>
    <ul><li>Pay the <a href="#fee">fee</a> first.<li>Read the <a href="#terms">terms</a> too.</ul>
    <h2>Contents</h2><p>One kettle and a lid.`;
  assert.deepEqual(await texts("a.html", page), [
    "Lunch",
    "Pay the fee first.\nRead the terms too.",
    "Contents",
    "One kettle and a lid.",
  ]);
});

test("the declared charset decodes the page, and the server's outranks the page's", async () => {
  const page = (charset) => Buffer.from(`<meta charset="${charset}"><p>caf\xE9 \x80`, "latin1");
  assert.deepEqual(await texts("a.html", page("windows-1252")), ["café €"]);
  const mediaType = "text/html; charset=windows-1252";
  assert.deepEqual(await texts("https://example.org/", page("utf-8"), { mediaType }), ["café €"]);
  const japanese = Buffer.from('<meta charset="shift_jis"><p>\x93\xFA\x96\x7B', "latin1");
  assert.deepEqual(await texts("a.html", japanese), ["日本"]);
});

test("stacked headers and merged cells reach every row", async () => {
  const table = `<table><caption>Fares</caption>
    <tr><th rowspan=2>Zone<th colspan=2>Price<tr><th>Day<th>Night
    <tr><td rowspan=2>City<td>3<td>4<tr><td>5<td><img alt="none"></table>`;
  assert.deepEqual(await texts("a.html", table), [
    "Fares",
    "Zone: City; Price Day: 3; Price Night: 4",
    "Zone: City; Price Day: 5; Price Night: none",
  ]);
});

test("a table that only lays out the page is running text", async () => {
  assert.deepEqual(
    await outline("a.html", "<table><tr><td><h1>News</h1><td><p>It rained.</table>"),
    ["h1: News", "paragraph: It rained."],
  );
});

test("lists keep their numbers, terms their definitions, and powers their mark", async () => {
  const page = `<ol type="i" start="3"><li>Open<li>Shut</ol><dl><dt>Term<dd>A year</dl>
    10<sup>3</sup> m<br>wide<br> <br>Next`;
  assert.deepEqual(await texts("a.html", page), [
    "iii. Open\niv. Shut",
    "Term: A year",
    "10^3 m wide",
    "Next",
  ]);
});

test("no word of the content is lost or reordered, however the tags are nested", async () => {
  const tag = fc.constantFrom(..."p div b span ul li dl dd blockquote h2 pre br".split(" "));
  const tags = fc.array(fc.tuple(fc.constantFrom("<", "</"), tag), {
    minLength: 1,
    size: "medium",
  });
  const property = fc.asyncProperty(tags, async (all) => {
    const page = all.map(([opening, name], i) => `${opening}${name}> w${i} `).join("");
    const words = (await texts("a.html", page)).join(" ").match(/w\d+/g);
    assert.deepEqual(words, page.match(/w\d+/g));
  });
  await fc.assert(property, SEEDED);
});

test("bytes that are not in the page's charset are refused, never garbled", async () => {
  const page = Buffer.from("<p>A caf\xE9 lunch", "latin1");
  await assertRefused("a.html", page, "unsupported_file", /not UTF-8.*meta charset/);
});

const FARES = ["Zone: City; Day: 3; Night: 4", "Zone: Port; Day: 5; Night: 6"];
const [HEAD, CITY, PORT] = [
  "<th>Zone<th>Day<th>Night",
  "<tr><td>City<td>3<td>4",
  "<tr><td>Port<td>5<td>6",
];
const WRITTEN_AS = {
  "a stray closing tag": `<center><table></center><tr>${HEAD}${CITY}${PORT}</table>`,
  "tags left open in its cells": `<table><tr>${HEAD}${(CITY + PORT).replaceAll("<td>", "<td><font>")}</table>`,
  "a head without a row": `<table><thead>${HEAD}</thead>${CITY}${PORT}</table>`,
  "a form around its rows": `<table><form><tr>${HEAD}${CITY}${PORT}</form></table>`,
  "its header in a table apart": `<table><tr>${HEAD}</table><div><table>${CITY}${PORT}</table></div>`,
  "its header repeated": `<table><tr>${HEAD}${CITY}<tr>${HEAD}${PORT}</table>`,
  "its foot first": `<table><thead><tr>${HEAD}<tfoot>${PORT}<tbody>${CITY}</table>`,
  "a cell of furniture": `<table><tr><th class=menu>Go${HEAD}${(CITY + PORT).replaceAll("<tr>", "<tr><td>")}</table>`,
};
for (const [how, page] of Object.entries(WRITTEN_AS)) {
  test(`every row of a table has its headers: ${how}`, async () => {
    assert.deepEqual(await texts("a.html", page), FARES);
  });
}

test("a row across the table names those under it, and a new header starts afresh", async () => {
  const page = `<table><tr>${HEAD}<tr><th colspan=3>Adults${CITY}<tr><td colspan=3>Children
    <tr><td>City<td colspan=2>free<tr><th>Pass<th>Week<th>Year<tr><td>All<td>20<td>700</table>`;
  assert.deepEqual(await texts("a.html", page), [
    "Adults; Zone: City; Day: 3; Night: 4",
    "Children; Zone: City; Day: free; Night: free",
    "Pass: All; Week: 20; Year: 700",
  ]);
});

test("marked labels go with the values beside them", async () => {
  const page =
    "<table><tr><th>Hull<td>Oak<th>Rig<td>Gaff<tr><td><b>Keel</b><td>Lead<td><b>Deck</b><td>Teak";
  assert.deepEqual(await texts("a.html", page), ["Hull: Oak; Rig: Gaff", "Keel: Lead; Deck: Teak"]);
});

test("no word is lost, however tables are nested and marked", async () => {
  const { table } = fc.letrec((tie) => ({
    cell: fc.tuple(
      fc.constantFrom("<td>", "<td colspan=2>", "<td rowspan=2>", "<td><b>", "<th>"),
      fc.oneof({ maxDepth: 2 }, fc.constant(" @ "), fc.constant(""), tie("table")),
    ),
    row: fc.array(tie("cell"), { minLength: 1, maxLength: 4 }).map((it) => it.flat().join("")),
    table: fc
      .array(tie("row"), { minLength: 1, maxLength: 3 })
      .map((rows) => `<table><tr>${rows.join("<tr>")}</table>`),
  }));
  const property = fc.asyncProperty(table, async (layout) => {
    let count = 0;
    const page = `<p>Start</p>${layout.replaceAll("@", () => `w${count++}w`)}`;
    const text = (await texts("a.html", page)).join(" ");
    assert.deepEqual(page.match(/w\d+w/g)?.filter((word) => !text.includes(word)) ?? [], []);
  });
  await fc.assert(property, SEEDED);
});

test("a form's cells pair up however they span, and a field left blank takes no value", async () => {
  const page = `<table><tr><td>Name:<td colspan=2>Ada<td>Phone:<td>
    <tr><td colspan=2>Date:<td>1 May<td>Room:<td>Hall</table>`;
  assert.deepEqual(await texts("a.html", page), [
    "Name: Ada; Phone: (empty)",
    "Date: 1 May; Room: Hall",
  ]);
});

test("what a style hides is left out, and the rule that wins decides", async () => {
  for (const [css, old, now = ""] of [
    [".old{display:none}", "class=old"],
    ["", 'style="visibility:hidden"'],
    ["@media screen and (min-width:40em){p>.old{visibility:hidden}}", "class=old"],
    ["span{display:none} .md\\:on{display:inline}", "", "class=md:on"],
    [
      "@media print{.now{display:none}} @media(max-width:9em){.now{display:none}}",
      "hidden",
      "class=now",
    ],
    [".a{text-decoration:line-through} .b{text-decoration:none}", "class=a", "class='a b'"],
    [".a.b{text-decoration:none} .a{text-decoration:line-through}", "class=a", "class='a b'"],
    [".a{text-decoration:line-through}", "class=a", "class=a style=text-decoration:none"],
    [".a{text-decoration:line-through!important} #b{text-decoration:none}", "class=a id=b"],
    ["span{text-decoration:none}", "class=line-through"],
  ]) {
    const page = `<style>${css}</style><p>Within <span ${old}>60</span><span ${now}>14</span> days`;
    assert.deepEqual(await texts("a.html", page), ["Within 14 days"], css);
  }
});

test("what a reader can unfold is read, though a style hides it", async () => {
  const page = `<style>body, .collapse, .x, input {display:none}</style><p>Ask us anything at all.
    <div class=collapse>One</div><h3>Why?</h3><div class=x>Two</div>
    <p><a aria-controls=c>More</a><p class=x id=c>Three</p><div class=x>Withdrawn</div>
    <div style="visibility:hidden">Four</div><label><input type=checkbox checked>Five</label>`;
  assert.deepEqual((await texts("a.html", page)).slice(1), [
    "One",
    "Why?",
    "Two",
    "More",
    "Three",
    "Four",
    "[checked] Five",
  ]);
});

test("a café's menu is content, and a site's is not", async () => {
  const page = `<ul class=menu><li><a href=/>Home</a><li><a href=/cart>Cart £0</a></ul>
    <ul class=menu><li>Tea 3<li>Coffee 4</ul>
    <ul id=menu><li><a href=/soup>Soup</a> £5<li><a href=/pie>Pie</a> £6</ul>`;
  assert.deepEqual(await texts("a.html", page), ["Tea 3\nCoffee 4", "Soup £5\nPie £6"]);
});

test("a header or footer that states terms is kept, though it has a link", async () => {
  const link = '<a href="https://example.org">Help</a>';
  for (const [open, close] of [
    ["div class='footer small'", "div"],
    ["footer role=contentinfo", "footer"],
    ["footer", "footer"],
    ["header", "header"],
  ]) {
    const page = (text) => texts("a.html", `<p>Thanks.</p><${open}>${text} ${link}</${close}>`);
    for (const terms of ["Return by 3 April.", "Cancel within <b>14</b> days.", "Total £81.20"])
      assert.equal((await page(terms))[1], `${terms.replace(/<.*?>/g, "")} Help`);
    assert.deepEqual(await page("© 2024 Shop, 12 Market Street. Version 1.2.3"), ["Thanks."]);
  }
});

test("a button that names a column or an answer is read", async () => {
  const page = `<table><tr><th>Day<th><button>Out</button><th><div><button>In</button></div>
    <tr><td>2 Mar<td><td>900</table>
    <button class=accordion>Dogs?</button><div>No.</div><button>Print</button>`;
  assert.deepEqual(await texts("a.html", page), [
    "Day: 2 Mar; In: 900",
    "Left empty: Out",
    "Dogs?",
    "No.",
  ]);
});

test("links into the page with prices or remarks beside them are no table of contents", async () => {
  const page = `<ul><li>Do not use <a href=#b>bleach</a><li>Never lift the <a href=#l>lid</a></ul>
    <table><tr><td><a href=#a>Basic</a><td>£5<tr><td><a href=#p>Pro</a><td>£9</table>
    <table><tr><td><a href=#1>Chapter I</a><td>Care<tr><td><a href=#2>Index</a><td>page 9</table>
    <h2>Care</h2>`;
  assert.deepEqual(await texts("a.html", page), [
    "Do not use bleach\nNever lift the lid",
    "Basic: £5",
    "Pro: £9",
    "Care",
  ]);
});

test("icons, drawn prices and tabs read as a screen reader is told", async () => {
  const page = `<p><span class=sr-only>$19.99</span><span aria-hidden=true>$19<small>99</small></span>
    <p>Pets <img alt=❌> <a href=/>Rules<span class=sr-only>(opens a window)</span></a>
    <table><tr><th>Plan<th>Phone<th>Mail<th>Chat<tr><td>Basic
    <td><svg></svg><span class=sr-only>No</span><td><i aria-label=Yes></i><td><svg><title>No</title></svg></table>
    <button role=tab id=m>Monthly</button><button role=tab id=y>Yearly</button>
    <div role=tabpanel aria-labelledby=m>£10</div><div role=tabpanel aria-labelledby=y hidden>£100</div>`;
  assert.deepEqual(await texts("a.html", page), [
    "$19.99",
    "Pets ❌ Rules",
    "Plan: Basic; Phone: No; Mail: Yes; Chat: No",
    "Monthly",
    "£10",
    "Yearly",
    "£100",
  ]);
});
