/** A log in which each line holds the hash of the one before it. */
import { host } from "#host";
import { sha256 } from "../engine/http";
import { invalid, messageOf, SelfRagError } from "../error";
import { Queue } from "../queue";
import type { AuditOptions } from "./types";

export interface Link {
  sequence: number;
  hash: string;
}

export const BEFORE_FIRST: Link = { sequence: 0, hash: "0".repeat(64) };

export interface AuditSink {
  lastLine?: string;
  /** Keeps all of the lines or none. */
  write(lines: string): unknown;
}

/** A line's place in the chain, unless it was edited. Its hash covers all that stands before it. */
export async function readLink(line: string): Promise<(Link & { previous: string }) | undefined> {
  const parts = /^(\{"sequence":(\d+),.*,"previous":"(\w{64})"),"hash":"(\w{64})"\}$/s.exec(line);
  const [, covered = "", sequence, previous = "", hash = ""] = parts ?? [];
  const isSound = parts && (await sha256(`${covered}}`)) === hash;
  return isSound ? { sequence: Number(sequence), previous, hash } : undefined;
}

export class AuditLog {
  readonly #writes = new Queue();
  #batch?: { records: object[]; written: Promise<void> };

  private constructor(
    private readonly sink: AuditSink,
    public last: Link,
    private readonly withText: boolean,
  ) {}

  static async open({ to, lastLine, withText = false }: AuditOptions): Promise<AuditLog> {
    let sink: AuditSink;
    if (typeof to === "function") sink = { write: (lines) => to(lines), lastLine };
    else if (typeof to !== "string" || !to) throw invalid("audit needs a file or a function.");
    else if (host.openAuditFile) sink = await host.openAuditFile(to).catch(fail);
    else throw invalid("This runtime has no files. Give audit a function that keeps its lines.");
    const last = sink.lastLine ? await readLink(sink.lastLine.trimEnd()) : BEFORE_FIRST;
    return new AuditLog(sink, last ?? fail("its last line was edited, or is no record"), withText);
  }

  /** What the log holds of a question or a query. */
  async words(text: string): Promise<{ hash: string; text?: string }> {
    return { hash: await sha256(text), text: this.withText ? text : undefined };
  }

  /** What comes while a write is under way is written together after it. */
  append(records: object[]): Promise<void> {
    const time = new Date().toISOString();
    this.#batch ??= { records: [], written: this.#writes.run(() => this.#write()) };
    for (const record of records) this.#batch.records.push({ time, ...record });
    return this.#batch.written;
  }

  async #write(): Promise<void> {
    const records = this.#batch?.records ?? [];
    this.#batch = undefined;
    let [lines, { sequence, hash }] = ["", this.last];
    for (const record of records) {
      const covered = JSON.stringify({ sequence: ++sequence, ...record, previous: hash });
      hash = await sha256(covered);
      lines += `${covered.slice(0, -1)},"hash":"${hash}"}\n`;
    }
    try {
      if (lines) await this.sink.write(lines);
    } catch (cause) {
      fail(cause);
    }
    this.last = { sequence, hash };
  }
}

function fail(cause: unknown): never {
  const message = `Cannot write the audit log: ${messageOf(cause)}. Nothing is retrieved without it.`;
  throw new SelfRagError("audit_failed", message, { cause });
}
