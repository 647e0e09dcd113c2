/** What the browser remembers. One that has storage turned off, or full, throws. */

export function stored<Value>(name: string): Value | null {
  try {
    return JSON.parse(localStorage.getItem(name) ?? 'null') as Value | null;
  } catch {
    return null;
  }
}

/** Null forgets. False if it could not be done. */
export function store(name: string, value: unknown): boolean {
  try {
    if (value === null) localStorage.removeItem(name);
    else localStorage.setItem(name, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function storedNames(prefix: string): string[] {
  try {
    return Object.keys(localStorage).filter((name) => name.startsWith(prefix));
  } catch {
    return [];
  }
}

/** The name of the copy of the form that this tab has just sent. Other tabs do not see it. */
export function sentForm(): string | null {
  try {
    return sessionStorage.getItem('sent form');
  } catch {
    return null;
  }
}

export function noteSentForm(name: string): boolean {
  try {
    sessionStorage.setItem('sent form', name);
    return true;
  } catch {
    return false;
  }
}
