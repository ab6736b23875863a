import assert from "node:assert/strict";
import { test } from "node:test";
import { ESLint } from "eslint";
import { inRepository } from "../support/paths.js";

const ruleFilter = ({ ruleId }) => ruleId === "selfrag/one-way-imports";
const eslint = new ESLint({ cwd: inRepository("."), ruleFilter });

async function complaints(file, text) {
  const [{ messages }] = await eslint.lintText(text, { filePath: inRepository(file) });
  return messages.map(({ message }) => message).join("\n");
}

test("the linter refuses an import of a higher layer, however it is written", async () => {
  for (const text of [
    'import { SelfRag } from "../client/self-rag";',
    'import type { SelfRag } from "../client/self-rag.js";',
    'export type * from "../client/self-rag";',
    'await import("../client/self-rag");',
    'type Client = import("../client/self-rag").SelfRag;',
  ]) {
    assert.match(await complaints("pkg/src/engine/new.ts", text), /engine may not import .*client/);
  }
  assert.match(await complaints("www/ui/new.tsx", 'import "../ask/turn";'), /may not import/);
  assert.match(await complaints("pkg/src/browser/new.ts", 'import "../node/files";'), /may not/);
  assert.equal(await complaints("pkg/src/client/new.ts", 'import "../engine/http";'), "");
});

test("it refuses a cycle within a layer, or through a platform, and a file with no layer", async () => {
  const ofTypes = 'import type { Engine } from "./engine";';
  assert.match(
    await complaints("pkg/src/engine/pace.ts", ofTypes),
    /A cycle: .*engine\.ts > .*pace/,
  );
  assert.match(await complaints("pkg/src/engine/pace.ts", 'import "#host";'), /A cycle: .*host/);
  assert.match(await complaints("pkg/src/stray.ts", ""), /a layer/);
});
