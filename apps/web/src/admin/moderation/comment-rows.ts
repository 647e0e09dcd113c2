import { type Comment, commenterName } from '#archive/comments';
import { t, utcMinute } from '#platform/i18n';
import { Denied, NotFound } from '#platform/rules';
import { safe } from '#platform/templates';
import { withMediaAsLinks } from '#text';
import { type Reply, type Visit, backTo, idFrom, redirectWithError, wordFrom } from '../../http/index.js';
import { paths } from '../../paths.js';
import type { Row } from '../../lists/rows.view.js';

/** A comment in one of the console's lists. It loads nothing from another site. */
export function commentRow(comment: Comment): Row {
  const { id, by, subject, review, content, createdAt } = comment;
  return {
    title: by ? commenterName(by) : t('This comment is not shown.'),
    path: paths.adminItem({ kind: 'comment', id }),
    marks: [review === 'held' && t('May be spam'), review === 'unreviewed' && t('Unreviewed')],
    html: safe(withMediaAsLinks(content)),
    hint: [by?.kind === 'guest' && by.email, t('on “{title}”', { title: subject }), utcMinute(createdAt)],
  };
}

export function tickedIn(fields: URLSearchParams): number[] {
  return [...new Set(fields.getAll('ids[]').slice(0, 100).map(idFrom))];
}

/** Acts on each that was ticked. One that someone else has dealt with meanwhile is passed over. */
export async function judgeEach(
  visit: Visit,
  path: string,
  judge: (id: number, isSpam: boolean) => Promise<unknown>,
): Promise<Reply> {
  const [ids, isSpam] = [tickedIn(visit.fields), wordFrom(['spam', 'fine'], visit.fields.get('verdict')) === 'spam'];
  if (ids.length === 0) return redirectWithError(path, t('Tick at least one.'));
  let count = 0;
  for (const id of ids) {
    try {
      await judge(id, isSpam);
      count++;
    } catch (error) {
      if (!(error instanceof Denied || error instanceof NotFound)) throw error;
    }
  }
  const passed = count < ids.length ? t('The rest had been dealt with already, or need another role.') : '';
  return backTo(
    visit,
    path,
    `${t('{count, number} of {all, number} done.', { count, all: ids.length })} ${passed}`.trim(),
  );
}
