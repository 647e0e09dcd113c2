import { t } from '#platform/i18n';

const POSITION = /^0*[1-9]\d{0,8}$/;

/** The numbers typed into a page that puts things in order, from fields named `positions[ID]`. A blank one moves nothing. */
export class Positions {
  private readonly typed: Map<number, string>;

  constructor(fields = new URLSearchParams()) {
    this.typed = new Map(
      [...fields].flatMap(([name, value]) => {
        const id = /^positions\[(\d+)]$/.exec(name)?.[1];
        return id && value.trim() ? [[Number(id), value.normalize('NFKC').trim()] as const] : [];
      }),
    );
  }

  /** Null if one of them is not a position. */
  get numbers(): Map<number, number> | null {
    const areNumbers = [...this.typed.values()].every((position) => POSITION.test(position));
    return areNumbers ? new Map([...this.typed].map(([id, position]) => [id, Number(position)])) : null;
  }

  fieldFor(id: number, position: number, title: string): { problem: string | null; [key: string]: unknown } {
    const value = this.typed.get(id) ?? String(position);
    return {
      id: `position_${id}`,
      name: `positions[${id}]`,
      label: t('Position of {title}', { title }),
      value,
      problem: POSITION.test(value) ? null : t('Give a whole number from 1 up.'),
    };
  }
}

/** The page sends this back, so that numbers typed against one order are never applied to another. */
export function orderOf(items: { id: number }[]): string {
  return items.map(({ id }) => id).join(' ');
}
