import { Controller, Get, Put } from '@nestjs/common';
import { canReply, Inbox } from '#archive/comments';
import { type Member, preferencesOf } from '#archive/users';
import { t } from '#platform/i18n';
import { type Option, text } from '../forms/fields.js';
import { FormDefinition } from '../forms/form.js';
import {
  Access,
  backTo,
  CurrentVisit,
  Feature,
  idFrom,
  OwnAccount,
  Page,
  page,
  PageNumber,
  redirectWithError,
  Reply,
  type Visit,
  WhenSuspended,
} from '../http/index.js';
import { earlierLater } from '../listings/listing.view.js';
import { localPath, paths, withParameter } from '../paths.js';
import { yesOrNoFrom } from '../search/criteria.view.js';
import { subjectView } from '../users/dashboard.view.js';
import { Subjects } from '../users/subjects.js';
import { commentView, venueLink } from './comment.view.js';

const filterForm = new FormDefinition({
  read: text('filters[read]', () => t('Read or unread')),
  replied: text('filters[replied_to]', () => t('Replied to')),
  order: text('filters[date]', () => t('Order')),
});

@Controller('users/:username/inbox')
@WhenSuspended('allowed')
export class InboxController {
  constructor(
    private readonly inbox: Inbox,
    private readonly subjects: Subjects,
  ) {}

  @Get()
  @Access('member')
  @Feature('comments')
  async show(
    @OwnAccount() member: Member,
    @CurrentVisit() { query, url }: Visit,
    @PageNumber() pageNumber: number,
  ): Promise<Page> {
    const form = filterForm.read(query);
    const [isRead, replied] = [form.values.read, form.values.replied].map(
      (typed) => ({ T: true, F: false, '': null })[yesOrNoFrom(typed)],
    );
    const { entries, hasMore } = await this.inbox.page(
      member,
      { isRead: isRead!, replied: replied!, oldestFirst: form.values.order === 'asc' },
      pageNumber,
    );
    const menu = (any: string, yes: string, no: string): Option[] => [
      { value: '', label: any },
      { value: 'true', label: yes },
      { value: 'false', label: no },
    ];
    const subject = await this.subjects.find(member, member.username);
    const { invitedItems } = subject.counts;
    return page('comments/inbox', {
      invited: preferencesOf(member).collectionInbox &&
        invitedItems > 0 && { count: invitedItems, path: paths.userPage(member, 'collection_items') },
      ...form.view,
      ...subjectView(member, subject, 'inbox'),
      title: t('Inbox'),
      mainClass: 'inbox-show dashboard',
      action: paths.userPage(member, 'inbox'),
      options: {
        read: menu(t('All'), t('Read'), t('Unread')),
        replied: menu(t('All'), t('With my reply'), t('Without my reply')),
        order: [
          { value: 'desc', label: t('Newest first') },
          { value: 'asc', label: t('Oldest first') },
        ],
      },
      entries: entries.map(({ comment, ...entry }) => ({
        ...commentView(member, comment, true),
        ...entry,
        venue: venueLink(comment),
        replyPath:
          canReply(member, comment).allowed && withParameter(paths.comment(comment, 'reply'), 'return_to', url),
      })),
      pager: earlierLater(pageNumber, hasMore, url),
    });
  }

  @Put()
  @Access('member')
  async update(@OwnAccount() member: Member, @CurrentVisit() visit: Visit): Promise<Reply> {
    const [{ fields }, inbox] = [visit, paths.userPage(member, 'inbox')];
    const ids = fields.getAll('inbox_comments[]').map(idFrom);
    if (fields.has('all_read')) await this.inbox.mark(member, 'all', true);
    else if (ids.length === 0)
      return redirectWithError(localPath(fields.get('return_to')) ?? inbox, t('Tick at least one comment first.'));
    else if (fields.has('delete')) await this.inbox.remove(member, ids);
    else await this.inbox.mark(member, ids, !fields.has('unread'));
    return backTo(
      visit,
      inbox,
      fields.has('delete')
        ? t('They have left your inbox. The comments themselves stay.')
        : t('Your inbox has been updated.'),
    );
  }
}
