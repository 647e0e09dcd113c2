import { t } from '#platform/i18n';
import { Denied, Invalid, NotFound } from '#platform/rules';

/** What became of one work among many, for bulk/outcomes.hbs. */
export interface Outcome {
  title: string;
  path?: string;
  state?: string;
  notices?: string[];
  problem?: string;
}

/** Each work succeeds or fails alone. Anything but a refusal is thrown on. */
export async function outcomeOf(title: string, act: () => Promise<Omit<Outcome, 'title'>>): Promise<Outcome> {
  try {
    return { title, ...(await act()) };
  } catch (error) {
    if (error instanceof NotFound) return { title, problem: t('This work is no longer there.') };
    if (error instanceof Invalid || error instanceof Denied) return { title, problem: error.message };
    throw error;
  }
}
