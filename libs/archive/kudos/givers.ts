import { listed, t } from '#platform/i18n';

/** Those who are counted and not named, such as `12 more members and 3 guests`. Blank if there are none. */
export function unnamedGivers(members: number, guests: number, hideNumbers: boolean): string {
  const parts = [
    members > 0 &&
      (hideNumbers
        ? t('more members')
        : t('{members, plural, one {# more member} other {# more members}}', { members })),
    guests > 0 && (hideNumbers ? t('guests') : t('{guests, plural, one {# guest} other {# guests}}', { guests })),
  ];
  return listed(parts.filter((part) => part !== false));
}
