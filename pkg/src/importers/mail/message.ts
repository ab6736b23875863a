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
  /** How many pictures in the body are neither logos nor among the attachments. */
  figures: number;
}

export function isReply({ subject }: Message): boolean {
  return /^(\s*\[[^\]]*\])*\s*(re|fwd?|aw|wg|sv|tr|rv)(\[\d+\])? ?:/i.test(subject);
}

export function mailbox({ name, address }: Message["from"]): string {
  return name && address && name !== address ? `${name} <${address}>` : name || address || "";
}
