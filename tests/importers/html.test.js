import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { outline, read, SEEDED, texts } from "./support/read.js";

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
