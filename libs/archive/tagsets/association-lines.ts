import { tagList } from '#archive/tags';
import { t } from '#platform/i18n';

export interface AssociationLine {
  typed: string;
  fandom: string;
  names: string[];
  problem?: string;
}

/** One line for each fandom, followed by its tags: with commas between, or as pasted from a spreadsheet. */
export function associationLines(text: string): AssociationLine[] {
  return text.split(/\r\n|[\r\n]/).flatMap((typed) => {
    const cells = typed.split(/[\t,，、]/).map(unquoted);
    const { data, error } = tagList.safeParse(cells.join(','));
    if (data?.length === 0) return [];
    const [fandom = '', ...names] = data ?? [];
    const lacksFandom = cells[0] === '' ? t('The line must begin with a fandom.') : undefined;
    // It may be a heading, or names with semicolons between, which a tag's own name can have.
    const isUndivided =
      cells.length === 1
        ? t('“{fandom}” has no comma. Put commas between names, or one after a fandom that stands alone.', { fandom })
        : undefined;
    return [{ typed, fandom, names, problem: error?.issues[0]?.message ?? lacksFandom ?? isUndivided }];
  });
}

function unquoted(cell: string): string {
  const inner = /^"((?:[^"]|"")*)"$/.exec(cell.trim())?.[1];
  return inner?.replaceAll('""', '"').trim() ?? cell.trim();
}
