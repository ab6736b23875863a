import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { inRepository, SMALL } from "./paths.js";

/** Runs a program that prints its URL once it listens. */
export async function startProgram(t, command, args, env) {
  const child = spawn(command, args, { env: { ...process.env, ...env } });
  const server = { child, log: "", exited: once(child, "exit") };
  child.stderr.on("data", (chunk) => (server.log += chunk));
  t.after(() => child.kill("SIGKILL") && server.exited);
  for await (const line of createInterface(child.stdout)) {
    const [url] = /http:\S+/.exec(line);
    return Object.assign(server, { url, post: poster(url) });
  }
  throw new Error(server.log);
}

export function startServer(t, args, env) {
  const defaults = ["--port", "0", "--model", SMALL, "--threads", "1"];
  const command = [inRepository("pkg/dist/cli.js"), "serve", ...defaults, ...args];
  return startProgram(t, process.execPath, command, env);
}

export function poster(url, handle) {
  return async (route, row, { token, headers, signal } = {}) => {
    const request = new Request(new URL(route, url), {
      method: "POST",
      headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
      body: typeof row === "string" ? row : JSON.stringify(row),
    });
    // Node forgets a Request's own signal once the Request is collected.
    const response = await (handle?.(request) ?? fetch(request, { signal }));
    const isJson = response.headers.get("content-type")?.includes("json");
    const body = await (isJson ? response.json() : response.text());
    return { status: response.status, headers: response.headers, body };
  };
}

export async function listen(t, handle) {
  const server = createServer(handle);
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}

/** A JSON API that notes its requests. `reply` gives a body, or a status. */
export async function mockApi(t, reply) {
  const requests = [];
  const { url } = await listen(t, async (request, response) => {
    const { headers, url } = request;
    requests.push({ headers, url: new URL(url, "http://mock"), body: await text(request) });
    const result = await reply(requests.at(-1));
    response.writeHead(typeof result === "number" ? result : 200).end(JSON.stringify(result));
  });
  return { url, requests };
}

export async function metric(url, name) {
  const lines = (await (await fetch(`${url}/metrics`)).text()).split("\n");
  return Number(
    lines
      .find((line) => line.startsWith(`selfrag_${name} `))
      ?.split(" ")
      .at(-1) ?? 0,
  );
}

export async function until(condition) {
  while (!(await condition())) await new Promise((resume) => setTimeout(resume, 20));
}

export const parseLines = (lines) => lines.split("\n").filter(Boolean).map(JSON.parse);
export const readAudit = async (file) => parseLines(await readFile(file, "utf8"));
