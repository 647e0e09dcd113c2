import { Injectable } from '@nestjs/common';
import { type Comment, type CommentTarget, CommentThreads, Comments } from '#archive/comments';
import type { TagRef } from '#archive/tags';
import { Profiles, type PseudChoice, type Viewer, asMember } from '#archive/users';
import { t } from '#platform/i18n';
import { Page, Redirect, Reply, type Visit, page, redirect } from '../http/index.js';
import { localPath, paths, withParameter } from '../paths.js';
import { type CommentForm, commentForm, commentFormView } from './comment.form.js';
import { commentView, venueLink } from './comment.view.js';

/** The pages that a comment is written on, and the address at which it can then be seen. */
@Injectable()
export class CommentPages {
  constructor(
    private readonly comments: Comments,
    private readonly profiles: Profiles,
    private readonly threads: CommentThreads,
  ) {}

  /** Posts the comment, or shows its form again on a page of its own. `tag` is for a comment on one. */
  async post({ viewer, fields, url, clientAddress }: Visit, target: CommentTarget, tag?: TagRef): Promise<Reply> {
    const form = commentForm.read(fields);
    try {
      const posted = await this.comments.post(viewer, target, { ...form.values, address: clientAddress });
      return await this.showSaved(viewer, posted, form.values.returnTo, t('Your comment is posted.'), target);
    } catch (error) {
      return this.writingPage(viewer, target, form.refusedBy(error), url.split('?')[0]!, tag);
    }
  }

  async writingPage(
    viewer: Viewer,
    target: CommentTarget,
    form: CommentForm,
    action: string,
    tag?: TagRef,
  ): Promise<Page> {
    const { venue, parent, subject } = await this.comments.spotFor(viewer, target);
    const link = parent
      ? venueLink(parent)
      : tag
        ? { label: tag.name, path: paths.tagComments(tag) }
        : { label: subject, path: venue.newsId ? paths.news({ id: venue.newsId }) : paths.work({ id: venue.workId! }) };
    const cancelPath = localPath(form.values.returnTo) ?? link.path;
    const view = {
      title: parent ? t('Reply to a comment') : t('Add a comment'),
      mainClass: 'comments-new',
      noIndex: true,
      heading: parent ? t('Reply to a comment on') : t('Add a comment on'),
      venue: link,
      top: parent && { ...commentView(viewer, parent, true), replyPath: null },
      form: { ...commentFormView(viewer, form, action, venue, await this.pseudsOf(viewer)), cancelPath },
    };
    return page('comments/page', view, form.status);
  }

  async showSaved(
    viewer: Viewer,
    { id, review }: Pick<Comment, 'id' | 'review'>,
    returnTo: string,
    notice: string,
    target?: CommentTarget,
  ): Promise<Redirect> {
    if (review === 'approved')
      return redirect(localPath(returnTo) ?? (await this.pathTo(viewer, await this.threads.find(viewer, id))), notice);
    const waiting = t('Your comment has been received, and will appear once it has been approved.');
    if (viewer || !target) return redirect(localPath(returnTo) ?? paths.comment({ id }), waiting);
    if ('newsId' in target) return redirect(paths.news({ id: target.newsId }), waiting);
    return redirect(
      'parentId' in target
        ? paths.comment({ id: target.parentId })
        : paths.work({ id: (target as { workId: number }).workId }),
      waiting,
    );
  }

  async pathTo(viewer: Viewer, comment: Comment): Promise<string> {
    const { root, page: number } = await this.threads.placeOf(viewer, comment);
    const path = 'parentId' in root ? paths.comment({ id: root.parentId }) : venueLink(comment).path;
    return `${number > 1 ? withParameter(path, 'page', String(number)) : path}#comment_${comment.id}`;
  }

  async pseudsOf(viewer: Viewer): Promise<PseudChoice[]> {
    const member = asMember(viewer);
    return member ? this.profiles.pseudChoicesOf(member) : [];
  }
}
