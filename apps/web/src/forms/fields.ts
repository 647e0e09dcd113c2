/** One field of a form: its name on the wire, its label, and how to read it. */
export interface Field<Value> {
  name: string;
  label(): string;
  blank: Value;
  /** Undefined if the field was not sent. */
  read(sent: URLSearchParams): Value | undefined;
}

type Label = () => string;

export function text(name: string, label: Label = () => ''): Field<string> {
  return { name, label, blank: '', read: (sent) => sent.getAll(name).at(-1) };
}

/** The template puts a hidden `0` before the box, so the last value is the answer. */
export function checkbox(name: string, label: Label): Field<boolean> {
  return {
    name,
    label,
    blank: false,
    read: (sent) => (sent.has(name) ? /^(?:1|true|on|yes)$/i.test(sent.getAll(name).at(-1) ?? '') : undefined),
  };
}

/** The template sends one empty value too, so that ticking nothing differs from leaving the field out. */
export function choices(name: string, label: Label): Field<string[]> {
  return { name, label, blank: [], read: (sent) => (sent.has(name) ? sent.getAll(name).filter(Boolean) : undefined) };
}

/** A list that can arrive under any of the names that `names` matches. */
export function gathered(name: string, names: RegExp, label: Label): Field<string[]> {
  const read = (sent: URLSearchParams): string[] =>
    [...sent].filter(([key]) => names.test(key)).map(([, value]) => value.trim());
  return { name, label, blank: [], read: (sent) => [...new Set(read(sent))].filter(Boolean) };
}

export interface Option {
  value: string;
  label: string;
}

/** The options of a menu, from a table whose entries have labels. `blank` labels a first option that means any. */
export function optionsFrom(table: Record<string, { label: Label }>, blank?: string): Option[] {
  const options = Object.entries(table).map(([value, { label }]) => ({ value, label: label() }));
  return blank ? [{ value: '', label: blank }, ...options] : options;
}

/** Year, month and day, sent as `…published_at(1i)]` to `(3i)]`. */
export function date(name: string, label: Label): Field<string[]> {
  const parts = datePartNames(name);
  return {
    name,
    label,
    blank: ['', '', ''],
    read: (sent) => (parts.some((part) => sent.has(part)) ? parts.map((part) => sent.get(part) ?? '') : undefined),
  };
}

export function datePartNames(name: string): string[] {
  return [1, 2, 3].map((part) => name.replace(/]$/, `(${part}i)]`));
}

export function dateParts(moment: Date | null): string[] {
  return moment ? [moment.getUTCFullYear(), moment.getUTCMonth() + 1, moment.getUTCDate()].map(String) : ['', '', ''];
}
