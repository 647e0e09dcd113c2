/** What nodemailer adds to an error. */
export interface SmtpError {
  code?: string;
  command?: string;
  response?: string;
  responseCode?: number;
}

/** A refusal of a recipient on these grounds is about our set-up, as in "relaying denied", and not about the address. */
const OUR_OWN_FAULT =
  /^5(?:3\d|\d\d[ -]5\.7\.)|^5\d\d[ -](?!5\.1\.).*\b(?:relay(?:ing)?\b[\w ]*(?:denied|not permitted)|(?:to|not) relay\b)/i;

/**
 * - `for good`: the server will never take this mail.
 * - `this mail`: it may later.
 * - `every mail`: the server is away, or will not have us.
 */
export function extentOf({
  code = '',
  command = '',
  response = '',
  responseCode = 0,
}: SmtpError): 'for good' | 'this mail' | 'every mail' {
  if (command === 'API' && ['EENVELOPE', 'EMESSAGE'].includes(code)) return 'this mail';
  if (!['RCPT TO', 'DATA'].includes(command) || responseCode < 400 || responseCode === 421) return 'every mail';
  return responseCode < 500 || (command === 'RCPT TO' && OUR_OWN_FAULT.test(response)) ? 'this mail' : 'for good';
}
