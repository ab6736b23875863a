import assert from "node:assert/strict";
import { test } from "node:test";
import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js";
import { zipSync } from "fflate";
import { docx, p } from "./support/docx.js";
import { xlsx } from "./support/office.js";
import { assertRefused, outline, read, texts, unread } from "./support/read.js";
import { withoutUtf8Flag, zip } from "./support/zip.js";

const reasons = async (file) => (await unread("a.zip", file)).map((it) => it.split(/\. | \(/)[0]);

test("each document is under its path, in the order of their names", async () => {
  const file = zip({
    "flat 10/lease.md": "# Lease\n\n## Notice\n\nGive 30 days.",
    "flat 2/cafe\u0301.docx": docx(p("Rent is 650.")),
    "more.zip": zip({ "old.xlsx": xlsx({ "(Pay)": [["Ada"]], Sheet1: [["Keys cost 20."]] }) }),
  });
  assert.deepEqual(await outline("a.zip", withoutUtf8Flag(file)), [
    "h1: flat 2/café.docx",
    "paragraph: Rent is 650.",
    "h1: flat 10/lease.md",
    "h2: Lease",
    "h3: Notice",
    "paragraph: Give 30 days.",
    "h1: more.zip",
    "h2: old.xlsx",
    "paragraph: Keys cost 20.",
  ]);
  assert.deepEqual(await reasons(file), ['sheet "(Pay)" of old.xlsx of more.zip: it is hidden']);
  assert.equal((await read("a.zip", zip({ "a.txt": "Rent." }))).title, undefined);
});

test("what stays out of a folder stays out of an archive, at any depth", async () => {
  const file = zip({
    "lease.txt": "Give 30 days.",
    ".git/config": "x",
    ".git/README.md": "x",
    "__MACOSX/._lease.txt": "x",
    "draft.md": "---\ndraft: true\n---\nUnsent.",
    "inner.zip": zip({ "passwords.csv": "bank,hunter2", "keys.txt": "Two keys." }),
    "settings.json": "{}",
  });
  assert.deepEqual(await texts("a.zip", file), [
    "inner.zip",
    "keys.txt",
    "Two keys.",
    "lease.txt",
    "Give 30 days.",
  ]);
  assert.deepEqual(await reasons(file), [
    ".git: it is hidden",
    "draft.md: it is a draft",
    "passwords.csv of inner.zip: it looks like a key or a list of secrets",
    "settings.json: it is not a document",
  ]);
});

test("a locked or altered entry is reported, and the rest are read", async () => {
  const bytes = (text) => new Uint8ArrayReader(Buffer.from(text));
  const writer = new ZipWriter(new Uint8ArrayWriter(), { level: 0, useWebWorkers: false });
  await writer.add("altered.txt", bytes("Rent is 650."));
  await writer.add("locked.txt", bytes("Keys cost 20."), { password: "open", zipCrypto: true });
  await writer.add("whole.txt", bytes("Give 30 days."));
  const file = Buffer.from(await writer.close());
  file.write("9", file.indexOf("650"));
  assert.deepEqual(await texts("a.zip", file), ["whole.txt", "Give 30 days."]);
  assert.deepEqual(await reasons(file), [
    "altered.txt: it is damaged",
    "locked.txt: it is locked with a password",
  ]);
});

test("an archive with nothing to read is refused, with the cause", async () => {
  await assertRefused(
    "a.zip",
    zip({ "run.exe": "MZ" }),
    "unreadable_file",
    /run\.exe: it is not a document/,
  );
});

test("an archive past a limit is refused before it is unpacked", async () => {
  const many = Object.fromEntries(
    Array.from({ length: 5001 }, (_, i) => [`${i}.txt`, Uint8Array.of(97)]),
  );
  await assertRefused(
    "a.zip",
    zipSync(many, { level: 0 }),
    "too_large",
    /5,000 enclosed documents/,
  );

  const large = Buffer.from(
    zip(Object.fromEntries([..."abcde"].map((name) => [`${name}.txt`, "x"]))),
  );
  for (let at = -1; (at = large.indexOf("PK\x01\x02", at + 1)) >= 0;)
    large.writeUInt32LE(250e6, at + 24);
  await assertRefused("a.zip", large, "too_large", /1,024 MB unpacked/);

  let deep = zip({ "core.txt": "Found." });
  for (let depth = 0; depth < 4; depth++) deep = zip({ "a.txt": "Rent.", "b.zip": deep });
  assert.ok(!(await texts("a.zip", deep)).includes("Found."));
  assert.match((await unread("a.zip", deep)).join(), /enclosed more than 4 deep/);
});
