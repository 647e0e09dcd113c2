import { DateTime } from 'luxon';
import type { DayStatistics } from '#archive/counts';
import { t } from '#platform/i18n';
import { barChart } from '../frame/bar-chart.js';
import { type Choices, statisticLabel } from './statistics.form.js';

export function firstDayOf({ days, unit }: Choices['range']): string | undefined {
  return days
    ? DateTime.utc()
        .minus({ days: days - 1 })
        .startOf(unit)
        .toISODate()
    : undefined;
}

/** A bar for each day, week or month. */
export function timelineView(days: DayStatistics[], { figure, range }: Choices): object {
  const periodOf = (day: string): string => DateTime.fromISO(day, { zone: 'utc' }).startOf(range.unit).toISODate()!;
  const today = DateTime.utc().toISODate();
  const sums = new Map<string, number>();
  for (
    let at = DateTime.fromISO(periodOf(firstDayOf(range) ?? days[0]?.day ?? today), { zone: 'utc' });
    at.toISODate()! <= today;
    at = at.plus({ [range.unit]: 1 })
  )
    sums.set(at.toISODate()!, 0);
  for (const day of days) sums.set(periodOf(day.day), (sums.get(periodOf(day.day)) ?? 0) + day[figure]);

  const [label, total] = [statisticLabel(figure), [...sums.values()].reduce((sum, value) => sum + value, 0)];
  return barChart(
    label,
    t('{figure}: {total, number} in this period', { figure: label, total }),
    [...sums].map(([period, value]) => [range.unit === 'month' ? period.slice(0, 7) : period, value]),
  );
}
