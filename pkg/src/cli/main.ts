#!/usr/bin/env node
import { Command, Option } from "commander";
import { version } from "../../../package.json";
import { asSelfRagError } from "../error";
import { TIERS } from "../protocol";
import { auditCommand } from "./audit";
import { bundleApp, bundleElement } from "./bundle/command";
import { chatCommand } from "./chat";
import { clearCacheCommand } from "./documents";
import { evalCommand } from "./eval/command";
import { indexCommand } from "./index-command";
import { checkCommand, packCommand } from "./model";
import { say } from "./progress";
import { askCommand, searchCommand, verifyCommand } from "./queries";

const program = new Command("selfrag")
  .description(
    "Answers from your own documents, on this device, each with its source and a verdict.",
  )
  .version(version)
  .showHelpAfterError("Add --help for the options.")
  .addHelpText(
    "after",
    `
Examples:
  selfrag ask "When is the rent due?" --docs flat/
  selfrag index flat/ --out flat.selfrag
  selfrag chat --library flat.selfrag
  selfrag serve --library flat.selfrag
  selfrag mcp --docs flat/ --watch
  selfrag bundle element --docs site/ --out site/ask

The first use of a model fetches its weights once: 0.5 GB for small, 1.2 GB for base, 4.3 GB for large.
"selfrag help COMMAND" gives a command's options.`,
  );

const model = () =>
  new Option("--model <tier|dir|url>", `${TIERS.join(", ")}, or a packed folder`)
    .env("SELFRAG_MODEL")
    .default("base");
const docs = () => new Option("--docs <path...>", "files, folders or URLs").conflicts("library");
const library = () =>
  new Option("--library <file>", 'a .selfrag file from "selfrag index", or its URL');
const exclude = () =>
  new Option("--exclude <pattern...>", "leave these out, as a .gitignore would");
const noCache = () => new Option("--no-cache", "keep no index of --docs on the disk");
const watch = () => new Option("--watch", "follow the files as they change");
const baseUrl = () =>
  new Option("--base-url <url>", "where the folder is served, so that sources are URLs").conflicts(
    "library",
  );
const threads = () => new Option("--threads <count>", "the CPU threads to use").argParser(Number);
const mode = () =>
  new Option("--mode <mode>", "when to retrieve; plain is ordinary RAG, with no verdicts")
    .choices(["adaptive", "always", "never", "plain"])
    .default("adaptive");
const trace = () => new Option("--trace", "tell each step of the loop, on standard error");

/** A command that takes documents or a library, and a model. */
function reading(parent: Command, name: string, description: string): Command {
  const command = parent.command(name).description(description);
  for (const option of [docs, library, exclude, model, threads]) command.addOption(option());
  return command;
}

function query(name: string, argument: string, description: string, row: string): Command {
  return reading(program, name, description)
    .argument(`[${argument}]`)
    .addOption(noCache())
    .option("--json", "print JSON")
    .option("--batch <file.jsonl>", `read rows of ${row}, and print a JSON line for each`);
}

query("ask", "question", "answer a question", '{"id", "question", "history"?}')
  .addOption(mode())
  .addOption(trace())
  .action(askCommand);

reading(program, "chat", "ask questions and follow-ups at a prompt")
  .addOption(noCache())
  .addOption(mode())
  .addOption(trace())
  .action(chatCommand);

query("search", "query", "find passages", '{"id", "query"}')
  .option("--k <count>", "how many passages", Number, 5)
  .option("--keywords", "match words and not meaning")
  .action(searchCommand);

query("verify", "text", "check each sentence of a text", '{"id", "claim", "passage"?}')
  .addOption(new Option("--passage <text>", "check against this").conflicts(["docs", "library"]))
  .action(verifyCommand);

program
  .command("index")
  .description("write documents into one library file, or bring that file up to date")
  .argument("<path...>", "files, folders or URLs")
  .option("--out <file.selfrag>", "the library to write")
  .addOption(new Option("--to <postgres://...>", "write to this database instead").conflicts("out"))
  .option("--prune", "with --to, drop the database's other documents")
  .addOption(watch())
  .addOption(baseUrl())
  .addOption(exclude())
  .addOption(model())
  .addOption(threads())
  .action(indexCommand);

reading(program, "serve", "answer over HTTP; --library also takes a postgres:// URL")
  .addOption(watch())
  .addOption(noCache())
  .option("--port <number>", "0 takes any free one", Number, 8787)
  .option("--host <address>", "beyond loopback it needs --issuer or --allow-anonymous", "127.0.0.1")
  .option("--issuer <url>", "accept only bearer tokens of this OIDC issuer")
  .option("--jwks <file>", "the issuer's keys, in the place of those that it publishes")
  .option("--audience <name>", 'what a token must be for (default: "selfrag")')
  .option("--allow-anonymous", "let anyone who can reach it ask")
  .option("--policy <file.cedar>", "who may retrieve from which domain")
  .option("--posture <file.json>", "facts for the policy's context.posture")
  .option("--audit <file>", "record each retrieval and denial")
  .option("--audit-text", "record questions as text, and not as hashes alone")
  .option("--sources <file.json>", 'other sources, as {"sources", "credentials"?}')
  .option("--origin <url...>", "web origins whose pages may call it")
  .option("--search-only", "load no generator")
  .option("--concurrency <count>", "answers worked on at once (default: 2)", Number)
  .option("--queue <count>", "answers that may wait (default: 16)", Number)
  .action(async (options) => (await import("./serve")).serveCommand(options));

reading(program, "mcp", "give an assistant search, ask and verify, over standard input and output")
  .addOption(watch())
  .addOption(noCache())
  .action(async (options) => (await import("./mcp")).mcpCommand(options));

program
  .command("cache")
  .description("the indexes that --docs keeps")
  .command("clear")
  .description("erase them all; the models stay")
  .action(clearCacheCommand);

program
  .command("audit")
  .description("check an audit log")
  .command("verify")
  .description("find an edited, dropped or reordered line")
  .argument("<file>")
  .option("--holds <hash>", "a line's hash that was noted elsewhere, to find a cut tail")
  .action(auditCommand);

const bundles = program
  .command("bundle")
  .description("write a folder that a static server can show");
const bundle = (name: string, description: string) =>
  reading(bundles, name, description)
    .requiredOption("--out <dir>", "a new folder, or one that this command wrote")
    .addOption(baseUrl());
bundle("element", "the <selfrag-ask> script, a library and a model").action(bundleElement);
bundle("app", "the app and a model, with a library if one is given")
  .option("--name <text>", "what the app calls the library")
  .option("--question <text...>", "questions for the app to suggest")
  .action(bundleApp);

program
  .command("eval")
  .description("measure the answers to a file of questions")
  .argument("<questions.jsonl>", 'rows of {"question", "docs"?, "kind"?, "answers"?, "evidence"?}')
  .option("--root <dir>", "what each row's \"docs\" is relative to (default: the file's folder)")
  .addOption(new Option("--docs <path...>", "ask every row of these instead").conflicts("library"))
  .option("--library <file>", "ask every row of this library instead")
  .addOption(model())
  .addOption(threads())
  .addOption(mode())
  .option("--json", "print JSON")
  .option("--answers <file.jsonl>", "also write each row's answer and mark")
  .action(evalCommand);

const models = program.command("model").description("pack and check models");
models
  .command("pack")
  .description("fetch a tier's base weights, add its adapter and quantize; print the folder")
  .addArgument(models.createArgument("[tier]").choices(TIERS).default("base"))
  .option("--out <dir>", "also copy the packed files here, for a site to serve")
  .option("--adapter <file>", "add this adapter, in place of the tier's own")
  .addOption(
    new Option("--bits <count>", "4 is the smaller download (default: the tier's own)").choices([
      "4",
      "8",
    ]),
  )
  .option(
    "--sources <dir>",
    "take the base weights from <dir>/<hub name>, and keep downloads there",
  )
  .action(packCommand);
models
  .command("check")
  .description("compare a packed model's passes with those of candle-transformers")
  .argument("[tier|dir|url]", "", "base")
  .option("--json", "print JSON")
  .action(checkCommand);

// A reader such as `head` may close the pipe early.
process.stdout.on("error", () => process.exit(1));

try {
  await program.parseAsync();
} catch (error) {
  const { code, message } = asSelfRagError(error);
  say(`selfrag: ${message} [${code}]`);
  process.exitCode = 1;
}
