import { STATISTICS, type Statistic, type WorkStatistics } from '#archive/counts';
import { currentLanguage, dayText, t } from '#platform/i18n';
import { optionsFrom } from '../forms/fields.js';
import type { FormOf } from '../forms/form.js';
import { paths } from '../paths.js';
import { directionOptions } from '../search/criteria.view.js';
import {
  type Choices,
  DAILY_FIGURES,
  RANGES,
  WORK_ORDERS,
  choicesIn,
  statisticLabel,
  statisticsForm,
} from './statistics.form.js';

const WORKS_CHARTED = 5;

export function sorted(works: WorkStatistics[], { order, isAscending }: Choices): WorkStatistics[] {
  return works.toSorted(
    (a, b) => (Number(b[order.field]) - Number(a[order.field]) || b.id - a.id) * (isAscending ? -1 : 1),
  );
}

export function statisticsView(
  form: FormOf<typeof statisticsForm>,
  all: WorkStatistics[],
  { subscribers, years }: { subscribers: number; years: number[] },
): object {
  const choices = choicesIn(form);
  const works = sorted(all, choices);
  const sum = (name: Statistic | 'words'): number => works.reduce((total, work) => total + work[name], 0);
  const charted = choices.order.field === 'revisedAt' ? WORK_ORDERS.hits : choices.order;
  const first = works.slice(0, WORKS_CHARTED);
  const fandoms = form.values.isFlat
    ? []
    : [...new Set(works.flatMap((work) => work.fandoms))].sort(new Intl.Collator(currentLanguage()).compare);

  return {
    ...form.view,
    hasWorks: years.length > 0,
    totals: [
      { name: 'subscribers', label: t('Subscribers to you'), value: subscribers },
      ...STATISTICS.map((name) => ({
        name,
        label: name === 'subscriptions' ? t('Subscriptions to works') : statisticLabel(name),
        value: sum(name),
      })),
      { name: 'words', label: t('Words'), value: sum('words') },
    ],
    chart: {
      label: charted.label(),
      max: Math.max(1, ...first.map((work) => work[charted.field])),
      bars: first.map((work) => ({ title: work.title, value: work[charted.field] })),
    },
    columns: [...STATISTICS.map(statisticLabel), t('Words')],
    groups: form.values.isFlat
      ? [{ name: t('All works'), works: works.map(rowView) }]
      : fandoms.map((name) => ({ name, works: works.filter((work) => work.fandoms.includes(name)).map(rowView) })),
    options: {
      years: [
        { value: '', label: t('All years') },
        ...years.map((year) => ({ value: String(year), label: String(year) })),
      ],
      sorts: optionsFrom(WORK_ORDERS),
      directions: directionOptions().slice(1),
      figures: DAILY_FIGURES.map((name) => ({ value: name, label: statisticLabel(name) })),
      ranges: optionsFrom(RANGES),
      works: [
        { value: '', label: t('All my works') },
        ...works.map(({ id, title }) => ({ value: String(id), label: title })),
      ],
    },
  };
}

function rowView(work: WorkStatistics): object {
  return {
    title: work.title,
    path: paths.work(work),
    date: dayText(work.revisedAt),
    figures: [...STATISTICS.map((name) => work[name]), work.words],
  };
}
