import { Controller, Delete, Patch, Post, Put } from '@nestjs/common';
import { History } from '#archive/history';
import type { Member } from '#archive/users';
import { READING_STATUSES } from '#archive/works';
import { t } from '#platform/i18n';
import { Invalid } from '#platform/rules';
import {
  Access,
  CurrentMember,
  CurrentVisit,
  Fields,
  Id,
  Reply,
  type Visit,
  WhenReadOnly,
  WhenSuspended,
  backTo,
  idFrom,
  json,
} from '../http/index.js';
import { paths } from '../paths.js';
import { statusLabel } from '../works/reading.view.js';

/** What a member notes about one work. */
@Controller('works/:workId')
@WhenSuspended('allowed')
export class MarksController {
  constructor(private readonly history: History) {}

  @Patch('mark_for_later')
  @Access('member')
  async markForLater(
    @CurrentMember() member: Member,
    @CurrentVisit() visit: Visit,
    @Id('workId') id: number,
  ): Promise<Reply> {
    await this.history.markForLater(member, id);
    return backTo(visit, paths.work({ id }), t('It is on your Marked for Later list.'), `work_${id}`);
  }

  @Delete('mark_for_later')
  @Access('member')
  async unmark(
    @CurrentMember() member: Member,
    @CurrentVisit() visit: Visit,
    @Id('workId') id: number,
  ): Promise<Reply> {
    await this.history.unmark(member, id);
    return backTo(visit, paths.work({ id }), t('It has left your Marked for Later list.'), `work_${id}`);
  }

  @Patch('mark_as_read')
  @Access('member')
  async markAsRead(
    @CurrentMember() member: Member,
    @CurrentVisit() visit: Visit,
    @Id('workId') id: number,
  ): Promise<Reply> {
    await this.history.markAsRead(member, id);
    return backTo(visit, paths.work({ id }), t('It is marked as finished, and is no longer for later.'), `work_${id}`);
  }

  @Put('reading_status')
  @Access('member')
  async setStatus(
    @CurrentMember() member: Member,
    @CurrentVisit() visit: Visit,
    @Id('workId') id: number,
  ): Promise<Reply> {
    const typed = visit.fields.get('status')?.trim().toLowerCase() ?? '';
    const status = READING_STATUSES.find((name) => name === typed) ?? null;
    if (typed && !status)
      throw new Invalid({ status: t('Choose from: {names}.', { names: READING_STATUSES.join(', ') }) });
    await this.history.setStatus(member, id, status);
    return backTo(
      visit,
      paths.work({ id }),
      status
        ? t('Your status for this work: {status}.', { status: statusLabel(status) })
        : t('Your status and your place have been cleared.'),
      'reading_status',
    );
  }

  /** The page's script sends this now and then. */
  @Post('place')
  @Access('member')
  @WhenReadOnly('allowed')
  async notePlace(
    @CurrentMember() member: Member,
    @Fields() fields: URLSearchParams,
    @Id('workId') workId: number,
  ): Promise<Reply> {
    const [chapterId, place] = [idFrom(fields.get('chapter_id')), idFrom(fields.get('place'))];
    await this.history.notePlace(member, { workId, chapterId, place, isAtEnd: fields.get('at_end') === '1' });
    return json({}, 202);
  }
}
