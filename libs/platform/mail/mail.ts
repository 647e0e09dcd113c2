export interface Mail {
  recipient: string;
  subject: string;
  html: string;
  /** Text files, each under 16 MB. */
  attachments?: { filename: string; content: string }[];
  /** A POST to it stops mail of this kind (RFC 8058). */
  unsubscribeUrl?: string | null;
}

/** Each has its own connections, so that neither a mass mailing nor a flood of comments holds up a password mail. */
export const MAIL_LANES = ['prompt', 'comments', 'bulk'] as const;
export type MailLane = (typeof MAIL_LANES)[number];

/** A kind of mail that is written at the moment of sending, from what is true by then. Its name is stored. */
export interface MailKind<Payload> {
  name: string;
  lane: MailLane;
  /** Only carries the type. */
  payload?: Payload;
}

export function defineMail<Payload>(name: string, lane: MailLane): MailKind<Payload> {
  return { name, lane };
}

export interface MailWriter {
  kind: string;
  write(payload: unknown): Promise<Mail | null>;
}

/** `write` returns null if there is no longer anything to say, or anyone to say it to. */
export function writes<Payload>(
  kind: MailKind<Payload>,
  write: (payload: Payload) => Promise<Mail | null>,
): MailWriter {
  return { kind: kind.name, write: (payload) => write(payload as Payload) };
}
