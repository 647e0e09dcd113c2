import type { LargeChange } from '#archive/wrangling';
import { t } from '#platform/i18n';
import type { KeptForm } from '../forms/kept-form.js';
import { type Page, page } from '../http/replies.js';
import { localPath } from '../paths.js';

/** Says what a large change would do, and carries its form along to be sent again. */
export function confirmationPage({ works, lines }: LargeChange, kept: KeptForm): Page {
  const cancelPath =
    localPath(kept.fields.find(({ name }) => name === 'back')?.value ?? null) ?? '/tag_wranglings/queue';
  return page('wrangling/confirmation', {
    title: t('Confirm a large change'),
    mainClass: 'tag_wranglings-confirm',
    works,
    lines,
    kept,
    cancelPath,
  });
}

export function isConfirmed(fields: URLSearchParams): boolean {
  return fields.get('confirmed') === '1';
}
