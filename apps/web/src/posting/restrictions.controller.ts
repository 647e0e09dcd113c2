import { Controller, Post } from '@nestjs/common';
import type { Member } from '#archive/users';
import { Works } from '#archive/works';
import { t } from '#platform/i18n';
import { Access, CurrentMember, Id, type Reply, WhenSuspended, redirect } from '../http/index.js';
import { paths } from '../paths.js';

/** The one change to a work that a suspended or banned creator can make. */
@Controller('works/:workId/restriction')
export class RestrictionsController {
  constructor(private readonly works: Works) {}

  @Post()
  @Access('member')
  @WhenSuspended('allowed')
  async restrict(@CurrentMember() member: Member, @Id('workId') id: number): Promise<Reply> {
    await this.works.editAs(member, id, (_tx, work) =>
      Promise.resolve(Object.assign(work, { restricted: true, edits: work.edits + 1 })),
    );
    return redirect(paths.work({ id }), t('The work is now for members only.'));
  }
}
