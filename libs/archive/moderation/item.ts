import type { CleanHtml } from '#text';

export const ITEM_KINDS = ['work', 'series', 'bookmark', 'comment', 'external', 'user'] as const;
export type ItemKind = (typeof ITEM_KINDS)[number];

/** Something that can be reported and moderated. */
export interface ItemRef {
  kind: ItemKind;
  id: number;
}

export type ItemState =
  'draft' | 'restricted' | 'anonymous' | 'unrevealed' | 'hidden' | 'frozen' | 'suspect' | 'spam' | 'kept pseud';

/** An item as an admin sees it, and as a copy keeps it. The names of its parts are stored. */
export interface Item extends ItemRef {
  title: string;
  path: string;
  creators: { userId: number; username: string; pseud: string }[];
  states: ItemState[];
  /** For a comment. */
  on?: 'work' | 'tag' | 'news';
  details: Partial<
    Record<'heading' | 'tags' | 'language' | 'guest' | 'address' | 'author' | 'pseuds' | 'works', string | null>
  >;
  texts: Partial<Record<'summary' | 'notes' | 'endNotes' | 'content', CleanHtml>>;
  /** Changes with a work's chapters. */
  version?: string;
}

/** How cases, copies, seals and the activity log name it. */
export function subjectOf({ kind, id }: ItemRef): string {
  return `${kind} ${id}`;
}

export function itemNamedBy(subject: string | null): ItemRef | null {
  const [, name, id] = /^(\w+) (\d+)$/.exec(subject ?? '') ?? [];
  const kind = ITEM_KINDS.find((one) => one === name);
  return kind ? { kind, id: Number(id) } : null;
}
