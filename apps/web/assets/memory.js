// What the browser remembers. One that has storage turned off throws, and then nothing is remembered.

export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(name));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    if (value === null) localStorage.removeItem(name);
    else localStorage.setItem(name, JSON.stringify(value));
  } catch {}
}

export function rememberInTab(name, value) {
  try {
    sessionStorage.setItem(name, value);
  } catch {}
}

/** Forgets those of one kind that were saved more than so many days ago. */
export function forgetOld(prefix, days) {
  try {
    for (const name of Object.keys(localStorage))
      if (name.startsWith(prefix) && Date.now() - recall(name).savedAt > days * 86_400_000) remember(name, null);
  } catch {}
}

/** Reads what this tab alone has stored, and forgets it. */
export function takeFromTab(name) {
  try {
    const value = sessionStorage.getItem(name);
    sessionStorage.removeItem(name);
    return value;
  } catch {
    return null;
  }
}
