import { MAX_COMMENT_LENGTH, type Venue } from '#archive/comments';
import { type PseudChoice, type Viewer, asMember } from '#archive/users';
import { t } from '#platform/i18n';
import { type Option, text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';

export const commentForm = new FormDefinition({
  content: text('comment[comment_content]', () => t('Your comment')),
  pseudId: text('comment[pseud_id]', () => t('Comment as')),
  guestName: text('comment[name]', () => t('Your name')),
  guestEmail: text('comment[email]', () => t('Your email address')),
  returnTo: text('return_to'),
});

export type CommentForm = FormOf<typeof commentForm>;

/** For comments/form.hbs. */
export function commentFormView(
  viewer: Viewer,
  form: CommentForm,
  action: string,
  venue: Venue,
  pseuds: PseudChoice[],
): object {
  return {
    ...form.view,
    action,
    draftName: draftNameOf(viewer, action),
    pseuds: pseudOptions(pseuds),
    defaultPseudId: pseuds[0]?.id,
    isModerated: venue.commentsModerated && !venue.viewerIsCreator,
    isOnNews: venue.newsId !== undefined,
    isOnTag: venue.tagId !== null,
    staysAnonymous: 'anonymous' in venue && venue.anonymous && venue.viewerIsCreator,
    maxLength: MAX_COMMENT_LENGTH,
  };
}

/** Null if there is no choice to make. */
export function pseudOptions(pseuds: PseudChoice[]): Option[] | null {
  return pseuds.length > 1 ? pseuds.map(({ id, name }) => ({ value: String(id), label: name })) : null;
}

/** Names the copy of a half-written comment that the browser keeps. */
export function draftNameOf(viewer: Viewer, action: string): string {
  return `${asMember(viewer)?.id ?? 'guest'} ${action}`;
}
