/**
 * A name or an email address in the one spelling by which attempts are counted. They are not counted by account, since a
 * stranger who had used up a name's attempts could then tell which address is its owner's.
 */
export function loginFrom(typed: string): string {
  return typed.slice(0, 1000).normalize('NFKC').trim().toLowerCase();
}

/** MariaDB takes still more spellings for the same name, and each would bring attempts of its own. */
export function isLoginOf(login: string, names: string[]): boolean {
  return names.map(loginFrom).includes(login);
}
