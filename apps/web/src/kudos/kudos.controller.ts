import { Controller, Get, Post } from '@nestjs/common';
import { Kudos, KudosRepeated } from '#archive/kudos';
import type { Viewer } from '#archive/users';
import { Unrevealed, WorkReading } from '#archive/works';
import { t } from '#platform/i18n';
import { Denied, LoginRequired, NotFound } from '#platform/rules';
import {
  Access,
  CurrentViewer,
  CurrentVisit,
  Id,
  Once,
  Page,
  PageNumber,
  Reply,
  type Visit,
  idFrom,
  json,
  page,
  redirect,
  redirectWithError,
} from '../http/index.js';
import { pagerFor } from '../listings/listing.view.js';
import { localPath, paths } from '../paths.js';
import { giversView } from './kudos.view.js';

const NAMES_ON_A_PAGE = 1000;

@Controller()
export class KudosController {
  constructor(
    private readonly kudos: Kudos,
    private readonly works: WorkReading,
  ) {}

  @Get('works/:workId/kudos')
  @Access('anyone')
  async index(
    @CurrentViewer() viewer: Viewer,
    @Id('workId') workId: number,
    @PageNumber() wanted: number,
  ): Promise<Page> {
    const work = await this.works.openForSidePage(viewer, workId);
    const { kudos, guestKudos } = work.figures;
    const lastPage = Math.max(1, Math.ceil((kudos - guestKudos) / NAMES_ON_A_PAGE));
    const number = Math.min(wanted, lastPage);
    const names = await this.kudos.givers(work, NAMES_ON_A_PAGE, (number - 1) * NAMES_ON_A_PAGE);
    return page('kudos/index', {
      title: t('Kudos on {title}', { title: work.title }),
      mainClass: 'kudos-index',
      noIndex: true,
      work: { title: work.title, path: paths.work(work) },
      ...giversView(viewer, names, 0, guestKudos),
      pager: pagerFor({ page: number, lastPage }, paths.kudos(work)),
    });
  }

  @Post('kudos')
  @Access('anyone')
  @Once()
  async create(@CurrentVisit() visit: Visit): Promise<Reply> {
    const workId = this.workIdIn(visit);
    const back = localPath(visit.fields.get('return_to')) ?? paths.work({ id: workId });
    try {
      await this.kudos.give(visit.viewer, workId, visit.clientAddress);
      return redirect(back, t('Thank you for leaving kudos.'));
    } catch (error) {
      if (error instanceof KudosRepeated) return redirectWithError(back, error.message);
      throw error;
    }
  }

  /** For scripts, ours and other people's. */
  @Post('kudos.js')
  @Access('anyone')
  async createForScript(@CurrentVisit() visit: Visit): Promise<Reply> {
    try {
      await this.kudos.give(visit.viewer, this.workIdIn(visit), visit.clientAddress);
      return json({ message: t('Thank you for leaving kudos.') }, 201);
    } catch (error) {
      if (![Denied, LoginRequired, Unrevealed].some((refusal) => error instanceof refusal)) throw error;
      const message = (error as Error).message || t('You cannot leave kudos on this work.');
      const field = error instanceof KudosRepeated ? (visit.viewer ? 'user_id' : 'ip_address') : 'commentable';
      return json({ error_message: message, errors: { [field]: [message] } }, 422);
    }
  }

  private workIdIn({ fields }: Visit): number {
    if ((fields.get('kudo[commentable_type]') ?? 'Work').toLowerCase() !== 'work') throw new NotFound();
    return idFrom(fields.get('kudo[commentable_id]'));
  }
}
