import assert from "node:assert/strict";
import { test } from "node:test";
import { launch, openBlank, serveSite, STRICT } from "../support/browser.js";
import { DOCUMENTS, NOTICE } from "../support/node.js";
import { parseLines, startServer } from "../support/server.js";

test("a page answers from a search-only server, under a policy that loads only when given", async (t) => {
  const headers = { "content-security-policy": `${STRICT}; connect-src 'self' http://127.0.0.1:*` };
  const [site, browser] = await Promise.all([serveSite({ headers }), launch()]);
  t.after(() => Promise.all([browser.close(), site.close()]));
  const origin = new URL(site.url).origin;
  const { url } = await startServer(t, ["--docs", DOCUMENTS, "--search-only", "--origin", origin]);
  const page = await openBlank(await browser.newContext(), site);
  await page.evaluate(async () => (window.model = await window.SelfRag.open({ model: "small" })));
  const hasFetchedCedar = () => site.requests.some((it) => it.includes("cedar"));
  assert.ok(!hasFetchedCedar());

  const { answer, denied, log } = await page.evaluate(
    async ([url, question]) => {
      let log = "";
      const rag = await window.SelfRag.open({
        model: window.model,
        sources: [{ name: "office", type: "selfrag", url }],
        policy:
          'permit (principal == Workload::"ana", action, resource) when { context.runtime == "browser" };',
        audit: (lines) => (log += lines),
      });
      const ask = (sub) => rag.ask(question, { identity: { sub } }).answer;
      return { answer: await ask("ana"), denied: await ask("bo"), log };
    },
    [url, NOTICE],
  );
  assert.match(answer.text, /30 days/);
  assert.equal(answer.sentences[0].citations[0].origin, "office");
  assert.deepEqual([denied.outcome, denied.passages, hasFetchedCedar()], ["not_found", [], true]);
  assert.ok(
    parseLines(log).some(({ event, identity }) => event === "denial" && identity.sub === "bo"),
  );
});
