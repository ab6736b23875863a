import assert from "node:assert/strict";
import { test } from "node:test";
import { epub } from "./support/epub.js";
import { assertRefused, read, texts } from "./support/read.js";
import { withoutUtf8Flag } from "./support/zip.js";

const encrypting = (path) => ({
  "META-INF/encryption.xml": `<encryption><enc:CipherReference URI="${path}"/></encryption>`,
});

test("chapters come in the spine's order, without the navigation page", async () => {
  const book = epub({
    "nav.xhtml": "<p>Go to</p>",
    "low tide.xhtml": '<h1 id="low">Low</h1><p>Mud.</p>',
    "high.xhtml": "<p>Water.</p>",
  });
  assert.deepEqual(await read("a.epub", book), {
    title: "Tides",
    blocks: [
      { kind: "heading", level: 1, text: "Low" },
      { kind: "paragraph", text: "Mud." },
      { kind: "paragraph", text: "Water." },
    ],
    unread: [],
  });
});

test("a long list of the coming headings is dropped", async () => {
  const names = [..."ABCDEFGHIJKL"].map((letter) => `Bay ${letter}`);
  const each = (tag) => names.map((name) => `<${tag}>${name}</${tag}>`).join("");
  const book = epub({ "front.xhtml": `<ul>${each("li")}</ul>`, "bays.xhtml": each("h2") });
  assert.deepEqual(await texts("a.epub", book), names);
});

test("an encrypted chapter is a lock, and an encrypted font is not", async () => {
  const chapters = { "one.xhtml": "<p>Mud.</p>" };
  assert.deepEqual(await texts("a.epub", epub(chapters, encrypting("book/font.otf"))), ["Mud."]);
  await assertRefused(
    "a.epub",
    epub(chapters, encrypting("book/one.xhtml")),
    "unreadable_file",
    /DRM/,
  );
});

test("chapters with accented names open, however the archive stores the names", async () => {
  const book = epub({ "marée.xhtml": "<p>Mud.</p>" });
  assert.deepEqual(await texts("a.epub", withoutUtf8Flag(book)), ["Mud."]);
  const apart = epub({ "marée.xhtml": "" }, { "book/mare\u0301e.xhtml": "<p>Mud.</p>" });
  assert.deepEqual(await texts("a.epub", apart), ["Mud."]);
});
