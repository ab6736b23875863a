import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import { test } from "node:test";
import { isPrivate, privacyOfText } from "../../pkg/src/importers/private.ts";

const privacyOf = (text, encoding) => privacyOfText({ bytes: Buffer.from(text, encoding) });

test("keys, settings, code, hidden files and lists of secrets are private", () => {
  const names = `id_rsa id_ed25519.txt server.pem tls.key.txt prod.env .env config.php settings.py
    credentials.json terraform.tfstate dump.sql access.log notes.md.bak token ana_accessKeys.csv
    passwords.txt Passwords(1).xlsx github-recovery-codes.txt .git/notes.md a\\.ssh\\notes.txt
    ~$lease.docx node_modules/x/README.md __MACOSX/lease.pdf _drafts/launch.md`.split(/\s+/);
  assert.deepEqual(
    names.filter((name) => !isPrivate(name)),
    [],
  );
});

test("documents are not private, even those about secrets", () => {
  const names = `lease.PDF ./hr/leave.docx README guide.rst mail.eml old.doc scans/page.jpg all.zip
    password-policy.txt reset-password.txt dev-env.txt
    concepts/secrets.md credentials.html secretary.txt env/setup.md`.split(/\s+/);
  assert.deepEqual(names.filter(isPrivate), []);
});

test("a draft is known by its front matter, as each site generator writes it", () => {
  const drafts = [
    "---\ntitle: Launch\ndraft: true\n---\nText",
    "\uFEFF---\r\ndraft: True # until May\r\n---\r\nText",
    "+++\ndraft = true\n+++\nText",
    '{\n  "title": "Launch",\n  "draft": true\n}\nText',
    "---\npublished: false\n---\n<p>Text</p>",
  ];
  for (const text of drafts) assert.equal(privacyOf(text), "draft", text);
  assert.equal(privacyOf(drafts[1], "utf16le"), "draft");
  const pages = [
    "---\ndraft: false\n---\nSet\ndraft: true\nto hide a page.",
    "# Drafts\n\n```\n---\ndraft: true\n---\n```",
    "---\ntitle: 'draft: true'\nsidebar:\n  draft: true\n---\nText",
  ];
  for (const text of pages) assert.equal(privacyOf(text), undefined, text);
});

test("a private key is known under any name, and a placeholder for one is not", () => {
  const key = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
  assert.equal(privacyOf(`For the staging server:\n\n${key}`), "secret");
  assert.equal(privacyOf(key.replace(/\n.*\n/, "\n...\n")), undefined);
});
