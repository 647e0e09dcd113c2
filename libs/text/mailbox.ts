/** What all the spellings of an address that reach one mailbox have in common. */
export function mailboxOf(address: string): string {
  const [name, domain] = partsOf(address);
  return domain === 'gmail.com' ? undottedMailboxOf(address) : `${name}@${domain}`;
}

/** Stricter than most providers are, for a queue that each person may join once. */
export function undottedMailboxOf(address: string): string {
  const [name, domain] = partsOf(address);
  return `${name.replaceAll('.', '')}@${domain}`;
}

function partsOf(address: string): [name: string, domain: string] {
  const [name = '', domain = ''] = address.trim().toLowerCase().split('@');
  return [name.replace(/(?<=.)\+.*/, ''), domain === 'googlemail.com' ? 'gmail.com' : domain];
}
