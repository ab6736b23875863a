/**
 * Keeps all of the lines that `compose` gives, or none. It passes its own last line, unless that
 * is the last which `compose` gave.
 */
export type AuditSink = (compose: (lastLine?: string) => Promise<string>) => Promise<void>;
