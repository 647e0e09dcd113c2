import { z } from 'zod';
import { t } from '#platform/i18n';
import { Denied, Invalid } from '#platform/rules';

export const MAX_ITEMS_IN_A_BATCH = 200;

/** What became of one item. `not_attempted` can be sent again as it is. */
export interface RescueOutcome {
  status: 'created' | 'already_imported' | 'found' | 'not_found' | 'unprocessable_entity' | 'not_attempted';
  /** Of the work or the bookmark. */
  id?: number;
  messages: string[];
}

/** In turn. A refusal is that item's outcome, and undoes no other. */
export async function outcomesOf<Item>(
  items: Item[],
  attempt: (item: Item) => Promise<RescueOutcome>,
): Promise<RescueOutcome[]> {
  const outcomes: RescueOutcome[] = [];
  for (const item of items) {
    try {
      outcomes.push(await attempt(item));
    } catch (error) {
      if (!(error instanceof Invalid || error instanceof Denied)) throw error;
      const problems = error instanceof Invalid ? Object.entries(error.problems) : [['file', error.message]];
      outcomes.push({
        status: 'unprocessable_entity',
        messages: problems.map(([field, cause]) =>
          /^(?:files?|undefined)$/.test(field!) ? cause! : `${field}: ${cause}`,
        ),
      });
    }
  }
  return outcomes;
}

/** Exports from old archives have null for a blank, and numbers where a title or a name is all digits. */
export const exportedText = z
  .union([z.string(), z.number(), z.null()], { error: () => t('Give text.') })
  .optional()
  .transform((value) => String(value ?? ''));

/** An array, or names with commas between. */
export const exportedList = z
  .union([z.array(exportedText).transform((names) => names.join(',')), exportedText], {
    error: () => t('Give text or a list.'),
  })
  .prefault('');

export function exportedSwitch(usual: boolean): z.ZodType<boolean> {
  return z
    .union([z.boolean(), z.stringbool(), z.literal([0, 1]).transform(Boolean), z.null()], {
      error: () => t('Give true or false.'),
    })
    .optional()
    .transform((value) => value ?? usual);
}
