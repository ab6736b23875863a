/** The protocol's own client, over each transport. */
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { inRepository, SMALL } from "./paths.js";

async function connect(t, transport, options) {
  const client = new Client({ name: "test", version: "1" }, options);
  await client.connect(transport);
  t.after(() => client.close());
  // The client checks a result against its tool's schema only once it has listed them.
  await client.listTools();
  const call = (name, args, how) => client.callTool({ name, arguments: args }, how);
  const read = async (uri) => (await client.readResource({ uri })).contents[0].text;
  return { client, call, read };
}

export function overProgram(t, { env, ...program }, options) {
  const how = { ...program, env: { ...process.env, ...env }, stderr: "ignore" };
  return connect(t, new StdioClientTransport(how), options);
}

export function overStdio(t, more, options, env) {
  const args = [
    inRepository("pkg/dist/cli.js"),
    "mcp",
    "--model",
    SMALL,
    "--threads",
    "1",
    ...more,
  ];
  return overProgram(t, { command: process.execPath, args, env }, options);
}

export function overHttp(t, url, token, options) {
  const requestInit = { headers: token ? { authorization: `Bearer ${token}` } : {} };
  return connect(
    t,
    new StreamableHTTPClientTransport(new URL("/mcp", url), { requestInit }),
    options,
  );
}
