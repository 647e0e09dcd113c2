import { buildId, projectPath } from '#platform/config';
import { TIME_ZONES, t } from '#platform/i18n';
import { Templates } from '#platform/templates';
import { datePartNames } from '../forms/fields.js';

const MONTHS = Array.from({ length: 12 }, (_, index) => new Date(Date.UTC(2000, index, 15)));

export const templates = new Templates(projectPath('apps/web/src'), {
  asset: (name: string) => `/assets/${buildId}/${name}`,
  /** Whether a field's value is, or includes, a choice. */
  chosen: (value: unknown, choice: string) => [value].flat().includes(choice),
  encoded: (text: string) => encodeURIComponent(text),
  datePart: (name: string, index: number) => datePartNames(name)[index],
  months: (value: string) =>
    MONTHS.map((month, index) => ({
      value: index + 1,
      label: t('{month, date, ::MMMM}', { month }),
      selected: Number(value) === index + 1,
    })),
  timeZones: () => TIME_ZONES.map((zone) => ({ value: zone, label: zone.replaceAll('_', ' ') })),
  /** A field's value as a person would read it. */
  readable: (value: unknown) => (typeof value === 'boolean' ? (value ? t('Yes') : t('No')) : [value].flat().join(', ')),
});
