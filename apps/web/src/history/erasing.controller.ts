import { Controller, Delete, Get } from '@nestjs/common';
import { History } from '#archive/history';
import type { Member } from '#archive/users';
import { historyKeeper } from '#archive/works';
import { t } from '#platform/i18n';
import { confirmPage } from '../forms/confirmation.js';
import {
  Access,
  CurrentVisit,
  Fields,
  Id,
  OwnAccount,
  Page,
  QueryText,
  Reply,
  type Visit,
  WhenSuspended,
  backTo,
  redirect,
} from '../http/index.js';
import { paths } from '../paths.js';

@Controller('users/:username')
@WhenSuspended('allowed')
export class HistoryErasingController {
  constructor(private readonly history: History) {}

  @Get('readings/confirm_clear')
  @Access('member')
  confirmClear(@OwnAccount() member: Member, @QueryText('keep') keep: string): Page {
    const path = paths.userPage(member, 'readings/confirm_clear');
    return confirmPage({
      title: t('Erase your history?'),
      mainClass: 'readings-confirm_clear',
      names: [
        t('The works that you have opened'),
        t('Your place and status in each'),
        ...(keep ? [] : [t('Your Marked for Later list')]),
      ],
      consequence: t('This cannot be undone.'),
      alternative: keep ? undefined : { label: t('Keep what is marked for later'), path: `${path}?keep=to-read` },
      action: paths.userPage(member, 'readings'),
      method: 'delete',
      hidden: [{ name: 'keep', value: keep && 'to-read' }],
      button: t('Yes, erase it'),
      cancelPath: paths.userPage(member, 'readings'),
    });
  }

  @Delete('readings')
  @Access('member')
  async clear(@OwnAccount() member: Member, @Fields() fields: URLSearchParams): Promise<Reply> {
    await this.history.erase(member, fields.get('keep') ? 'all but those for later' : 'all');
    return redirect(
      paths.userPage(member, historyKeeper(member) ? 'readings' : 'preferences'),
      t('Your history has been erased.'),
    );
  }

  @Delete('readings/:workId')
  @Access('member')
  async remove(
    @OwnAccount() member: Member,
    @CurrentVisit() visit: Visit,
    @Id('workId') workId: number,
  ): Promise<Reply> {
    await this.history.erase(member, { workId });
    return backTo(visit, paths.userPage(member, 'readings'), t('That work has left your history.'));
  }
}
