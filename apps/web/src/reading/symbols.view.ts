import { NOT_RATED, WARNINGS_WITHHELD, tagLabel } from '#archive/tags';
import { t } from '#platform/i18n';
import { SYMBOL_CLASSES } from '../listings/blurb.view.js';
import { statusLabel } from '../works/reading.view.js';

/** What each label on a blurb means. */
export function symbolKey(): object[] {
  const group = (heading: string, meanings: Record<string, string>): object => ({
    heading,
    entries: Object.entries(meanings).map(([name, meaning]) => ({
      name: tagLabel({ name }),
      classes: SYMBOL_CLASSES[name],
      meaning,
    })),
  });
  return [
    group(t('Ratings'), {
      'General Audiences': t('Fit for any age.'),
      'Teen And Up Audiences': t('May not suit those under 13.'),
      Mature: t('Has adult themes, such as sex or violence, without much detail.'),
      Explicit: t('Describes sex or violence in detail.'),
      [NOT_RATED]: t('The creator gave no rating, so it could hold anything.'),
    }),
    group(t('Warnings, in bold before the other tags'), {
      'No Archive Warnings Apply': t('None of the four below is in the work.'),
      [WARNINGS_WITHHELD]: t('Any of the four below may be in the work.'),
      'Graphic Depictions Of Violence': t('Violence or injury, described closely.'),
      'Major Character Death': t('An important character dies.'),
      'Rape/Non-Con': t('Sex without consent.'),
      'Underage Sex': t('Sexual activity involving a character under 18.'),
    }),
    group(t('Categories'), {
      Gen: t('No romance or sex is central.'),
      'F/F': t('A relationship between women.'),
      'F/M': t('A relationship between a woman and a man.'),
      'M/M': t('A relationship between men.'),
      Multi: t('Several kinds of relationship, or one with more than two people.'),
      Other: t('A relationship that none of these describes.'),
    }),
    group(t('Progress'), {
      [t('Complete Work')]: t('All of its chapters are posted.'),
      [t('Work in Progress')]: t(
        'More is planned. 3/10 is three chapters of ten, and 3/? is three of an unknown number.',
      ),
    }),
    group(t('Your own, which only you see'), {
      [t('Opened')]: t('It is in your history.'),
      [statusLabel('reading')]: t('You have begun it, and your place is kept.'),
      [statusLabel('finished')]: t('You reached the end, or said so.'),
      [statusLabel('dropped')]: t('You said that you have stopped.'),
    }),
  ];
}
