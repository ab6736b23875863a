#!/usr/bin/env node
import { Command, Option } from "commander";
import { asSelfRagError } from "../error";
import { TIERS } from "../protocol";
import { evalCommand } from "./eval/command";
import { indexCommand } from "./index-command";
import { checkCommand, packCommand } from "./model";
import { say } from "./progress";
import { askCommand, searchCommand, verifyCommand } from "./queries";

const program = new Command("selfrag")
  .description(
    "Answers from your own documents, on this device, each with its source and a verdict.",
  )
  .showHelpAfterError("Add --help for the options.");

const model = () =>
  new Option("--model <tier|dir|url>", "small, base, or a packed folder").default("base");
const threads = () => new Option("--threads <count>", "the CPU threads to use").argParser(Number);
const mode = () =>
  new Option("--mode <mode>", "when to retrieve; plain is ordinary RAG, with no verdicts")
    .choices(["adaptive", "always", "never", "plain"])
    .default("adaptive");

function query(name: string, argument: string, description: string, row: string): Command {
  return program
    .command(name)
    .description(description)
    .argument(`[${argument}]`)
    .addOption(new Option("--docs <path...>", "files, folders or URLs").conflicts("library"))
    .option("--library <file>", 'a .selfrag file from "selfrag index", or its URL')
    .addOption(model())
    .addOption(threads())
    .option("--json", "print JSON")
    .option("--batch <file.jsonl>", `read rows of ${row}, and print a JSON line for each`);
}

query("ask", "question", "answer a question", '{"id", "question", "history"?}')
  .addOption(mode())
  .action(askCommand);

query("search", "query", "find passages", '{"id", "query"}')
  .option("--k <count>", "how many passages", Number, 5)
  .action(searchCommand);

query("verify", "text", "check each sentence of a text", '{"id", "claim", "passage"?}')
  .addOption(new Option("--passage <text>", "check against this").conflicts(["docs", "library"]))
  .action(verifyCommand);

program
  .command("index")
  .description("write documents into one library file, or bring that file up to date")
  .argument("<path...>", "files, folders or URLs")
  .requiredOption("--out <file.selfrag>")
  .addOption(model())
  .addOption(threads())
  .action(indexCommand);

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
  .addOption(new Option("--bits <count>", "4 is smaller, and right less often").choices(["4", "8"]))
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
