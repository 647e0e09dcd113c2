import { scaleBand, scaleLinear } from 'd3-scale';
import { DateTime } from 'luxon';
import type { DayStatistics } from '#archive/counts';
import { t } from '#platform/i18n';
import { type Choices, statisticLabel } from './statistics.form.js';

export function firstDayOf({ days, unit }: Choices['range']): string | undefined {
  return days
    ? DateTime.utc()
        .minus({ days: days - 1 })
        .startOf(unit)
        .toISODate()
    : undefined;
}

/** A bar for each day, week or month, placed in percentages so that the chart fits any screen and its text keeps its size. */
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

  const x = scaleBand([...sums.keys()], [0, 100]).padding(0.2);
  const y = scaleLinear([Math.min(0, ...sums.values()), Math.max(4, ...sums.values())], [100, 0]).nice(4);
  const labelOf = (period: string): string => (range.unit === 'month' ? period.slice(0, 7) : period);
  const bars = [...sums].map(([period, value]) => ({
    period: labelOf(period),
    value,
    x: x(period)!.toFixed(2),
    width: x.bandwidth().toFixed(2),
    y: y(Math.max(0, value)).toFixed(2),
    height: Math.abs(y(value) - y(0)).toFixed(2),
  }));
  return {
    label: statisticLabel(figure),
    caption: t('{figure}: {total, number} in this period', {
      figure: statisticLabel(figure),
      total: bars.reduce((sum, { value }) => sum + value, 0),
    }),
    bars,
    lines: y
      .ticks(4)
      .filter(Number.isInteger)
      .map((value) => ({ value, y: y(value).toFixed(2) })),
    first: bars[0]?.period,
    last: bars.at(-1)?.period,
  };
}
