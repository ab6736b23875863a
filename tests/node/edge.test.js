import assert from "node:assert/strict";
import { test } from "node:test";
import { SelfRag } from "selfrag/edge";
import { serveFolders } from "../../tools/static.js";
import { FERRY, LEASE, NOTICE } from "../support/node.js";
import { SMALL } from "../support/paths.js";
import { startWorkerd } from "../support/workerd.js";

test("in Node the edge entry starts no thread, and a run can be stopped", async (t) => {
  let workers = 0;
  process.on("worker", () => workers++);
  const open = () => SelfRag.open({ model: SMALL, threads: 2, preload: false });
  const [rag, other] = await Promise.all([open(), open()]);
  t.after(() => rag.close());
  await Promise.all([rag.add(LEASE), other.add(FERRY)]);
  await other.close();

  const controller = new AbortController();
  const stopped = rag.ask(NOTICE, { signal: controller.signal });
  controller.abort();
  await assert.rejects(stopped.answer, { code: "aborted" });
  assert.match((await rag.ask(NOTICE).answer).text, /30 days/);
  assert.deepEqual([workers, (await rag.status()).threads], [0, 1]);
});

test("workerd keeps one SelfRag across requests, and names what it lacks", async (t) => {
  const models = await serveFolders({ "/": SMALL });
  const script = `
    import { SelfRag } from "./workerd.js";
    let rag;
    export default {
      async fetch(request) {
        const { model, add, ask } = await request.json();
        try {
          rag ??= await SelfRag.open({ model, preload: false });
          return Response.json(await (add ? rag.add(add) : rag.ask(ask).answer));
        } catch ({ code, message }) {
          return Response.json({ code, message });
        }
      },
    };`;
  t.after(models.close);
  const url = await startWorkerd(t, script);
  async function post(body) {
    const response = await fetch(url, {
      method: "POST",
      body: JSON.stringify(body),
    });
    return response.json();
  }
  assert.match((await post({ model: "small" })).message, /no files.*whole URL/);
  const added = await post({ model: models.url, add: LEASE });
  assert.equal(added.passages, 2, added.message);
  const [notice, rent] = await Promise.all([
    post({ ask: NOTICE }),
    post({ ask: "When is the rent due?" }),
  ]);
  assert.match(notice.text ?? notice.message, /30 days/);
  assert.match(rent.text ?? rent.message, /first day/);
});
