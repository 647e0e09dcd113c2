import { scaleBand, scaleLinear } from 'd3-scale';

/** For partials/bar-chart.hbs. Bars are placed in percentages, so that the chart fits any screen and its text keeps its size. */
export function barChart(label: string, caption: string, values: [period: string, value: number][]): object {
  const heights = values.map(([, value]) => value);
  const x = scaleBand([...values.keys()], [0, 100]).padding(0.2);
  const y = scaleLinear([Math.min(0, ...heights), Math.max(4, ...heights)], [100, 0]).nice(4);
  return {
    label,
    caption,
    bars: values.map(([period, value], place) => ({
      period,
      value,
      x: x(place)!.toFixed(2),
      width: x.bandwidth().toFixed(2),
      y: y(Math.max(0, value)).toFixed(2),
      height: Math.abs(y(value) - y(0)).toFixed(2),
    })),
    lines: y
      .ticks(4)
      .filter(Number.isInteger)
      .map((value) => ({ value, y: y(value).toFixed(2) })),
    first: values[0]?.[0],
    last: values.at(-1)?.[0],
  };
}
