import type { AuditSink } from "./access/audit-sink";
import type { Connector } from "./access/sources/connector";
import type { Thread } from "./protocol";

/** What the client needs of its platform. `#host` names the one that is bundled. */
export interface Host extends Surroundings {
  spawn(onCrash: (cause: string) => void): Thread;
}

export interface Surroundings {
  runtime: "browser" | "node" | "deno" | "workerd";
  /** Makes a location absolute, since a worker has another base. */
  resolve(location: string | URL): string;
  /** Where a tier's packed model is, by default. */
  locateTier(tier: string): string;
  /** A stored library's name, as the worker's platform takes it. */
  nameLibrary(name: string): string;
  /** Asks that stored libraries be kept, without waiting for the answer. */
  persist(): void;
  compileCedar(): Promise<WebAssembly.Module>;
  /** These need files and sockets. */
  foldersOf?(fileUrl: string): string[];
  openAuditFile?(file: string): Promise<AuditSink>;
  openPostgres?(url: string, password: () => Promise<string | undefined>): Promise<Connector>;
}
