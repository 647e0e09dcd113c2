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
    return [{ typed, fandom, names, problem: error?.issues[0]?.message ?? lacksFandom }];
  });
}

function unquoted(cell: string): string {
  const inner = /^"((?:[^"]|"")*)"$/.exec(cell.trim())?.[1];
  return inner?.replaceAll('""', '"').trim() ?? cell.trim();
}
