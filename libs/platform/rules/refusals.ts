/** The ways in which the archive says no. Each message is fit to show to the person; the web app picks the status. */

export class NotFound extends Error {}

export class Denied extends Error {}

export class LoginRequired extends Error {
  /** @param membersOnly Any member would be let in. */
  constructor(readonly membersOnly = false) {
    super();
  }
}

/** Input that breaks a rule, with the cause for each field. */
export class Invalid extends Error {
  constructor(readonly problems: Record<string, string>) {
    super(Object.values(problems).join(' '));
  }
}

export class TooManyAttempts extends Error {
  /** @param message Says which limit it was, where that is not plain. */
  constructor(
    readonly retryAfterSeconds: number,
    message?: string,
  ) {
    super(message);
  }
}

/** A server that this needs is down or overloaded, or it has been switched off. */
export class Unavailable extends Error {
  /** @param reason Names the cause in the metrics. */
  constructor(
    message: string,
    readonly reason = 'unavailable',
    readonly retryAfterSeconds = 5,
  ) {
    super(message);
  }
}
