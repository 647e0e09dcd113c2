import { formatHex, interpolate, parse, wcagContrast } from 'culori';
import { t } from '#platform/i18n';
import type { SettingValues } from './setting-definitions.js';

/** WCAG 2.2 AA, for text. */
const MIN_CONTRAST = 4.5;

/** As in theme.css. The texts' colours are not for admins to change, so the others are checked against them. */
const THEMES = {
  light: { accent: '#1f6059', paper: '#faf7f0', ink: '#25221d', texts: ['#645d51', '#9c3522'] },
  dark: { accent: '#8ccdc1', paper: '#181a19', ink: '#e3dfd4', texts: ['#a8a496', '#f2a693'] },
};
type Theme = keyof typeof THEMES;

export const COLOUR_SETTINGS = ['lightAccent', 'lightPaper', 'darkAccent', 'darkPaper'] as const;
type Colours = Pick<SettingValues, (typeof COLOUR_SETTINGS)[number]>;

/** Any colour that CSS knows, or six hexadecimal digits with no `#`, as `#rrggbb`. */
export function hexColourFrom(typed: string): string | undefined {
  return formatHex(parse(typed.trim().toLowerCase()));
}

/** Blank if the shipped colours are in use. */
export function styleSheetOf(colours: Colours): string {
  if (COLOUR_SETTINGS.every((name) => !colours[name])) return '';
  const [light, dark] = [paletteOf('light', colours), paletteOf('dark', colours)];
  const names = Object.keys(light) as (keyof typeof light)[];
  return `:root {\n${names.map((name) => `  --${name}: light-dark(${light[name]}, ${dark[name]});\n`).join('')}}\n`;
}

/** By setting, for those under which some text could not be read. */
export function contrastProblemsOf(colours: Colours): Record<string, string> {
  const problems: Record<string, string> = {};
  for (const theme of ['light', 'dark'] as const) {
    const palette = paletteOf(theme, colours);
    const fails = (text: string): boolean =>
      [palette.paper, palette.card, palette.wash, palette['accent-wash']].some(
        (ground) => wcagContrast(text, ground) < MIN_CONTRAST,
      );
    if (fails(palette.accent) || THEMES[theme].texts.some(fails)) {
      const isPaper = colours[`${theme}Paper`] && (THEMES[theme].texts.some(fails) || !colours[`${theme}Accent`]);
      problems[`${theme}${isPaper ? 'Paper' : 'Accent'}`] =
        (theme === 'light') === Boolean(isPaper)
          ? t('Text would be hard to read with this. Choose a lighter colour.')
          : t('Text would be hard to read with this. Choose a darker colour.');
    }
  }
  return problems;
}

function paletteOf(
  theme: Theme,
  colours: Colours,
): Record<'paper' | 'card' | 'wash' | 'rule' | 'accent' | 'accent-wash' | 'on-accent', string> {
  const { ink, ...shipped } = THEMES[theme];
  const [accent, paper] = [colours[`${theme}Accent`] || shipped.accent, colours[`${theme}Paper`] || shipped.paper];
  const tinted = (towards: string, share: number): string => formatHex(interpolate([paper, towards])(share));
  return {
    paper,
    card: tinted('#fff', theme === 'light' ? 0.6 : 0.04),
    wash: tinted(ink, 0.06),
    rule: tinted(ink, 0.14),
    accent,
    'accent-wash': tinted(accent, 0.1),
    'on-accent': paper,
  };
}
