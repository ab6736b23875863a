import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { SelfRag } from "selfrag";
import { inRepository, SMALL } from "./paths.js";

export const DOCUMENTS = inRepository("tests/fixtures/documents");

const fixture = (name) => ({ name, text: readFileSync(`${DOCUMENTS}/${name}`, "utf8") });
export const LEASE = fixture("home/lease.md");
export const FERRY = fixture("travel/ferry.txt");
export const NOTICE = "How much notice must the tenant give?";

/** A document of `count` passages, which takes a while to embed: with no header, it is no table. */
export function longDocument(count) {
  const rows = Array.from({ length: count }, (_, row) => `${row},crate ${row},aisle ${row % 40}`);
  return { name: "stock.csv", text: rows.join("\n") };
}

/** Opens `small`, and closes it after the test. */
export async function open(test, options) {
  const rag = await SelfRag.open({ model: SMALL, ...options });
  test.after(() => rag.close());
  return rag;
}

export function cli(args, env, input = "", nodeFlags = []) {
  return new Promise((resolve) => {
    const options = { env: { ...process.env, ...env }, maxBuffer: 1 << 28 };
    const command = [...nodeFlags, inRepository("pkg/dist/cli.js"), ...args];
    execFile(process.execPath, command, options, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    ).stdin.end(input);
  });
}
