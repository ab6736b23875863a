import type { EnclosedFile } from "../enclosed";

/** One mail, whichever format it came in. */
export interface Message {
  subject: string;
  from: { name?: string; address?: string };
  to: string;
  cc: string;
  /** As the sender's program wrote it, in the sender's time zone. */
  date: string;
  body: { html: string } | { text: string } | { rtf: Uint8Array };
  attachments: EnclosedFile[];
}

/** A picture in the body up to this size is a logo or an icon; a larger one may be of a page. */
export const LARGEST_LOGO_BYTES = 100_000;

export function mailbox({ name, address }: Message["from"]): string {
  return name && address && name !== address ? `${name} <${address}>` : name || address || "";
}
