import { Controller, Get, Post } from '@nestjs/common';
import { Orphaning, type OrphaningScope } from '#archive/leaving';
import { SeriesReading, canEditSeries } from '#archive/series';
import type { Member } from '#archive/users';
import { t } from '#platform/i18n';
import { Denied, NotFound, enforce } from '#platform/rules';
import {
  Access,
  CurrentMember,
  CurrentVisit,
  Fields,
  Once,
  type Page,
  type Reply,
  type Visit,
  WhenSuspended,
  idFrom,
  page,
  redirect,
} from '../http/index.js';
import { paths } from '../paths.js';

const SCOPE_FIELDS = ['work_id', 'work_ids[]', 'series_id', 'pseud_id', 'user_id'];

@Controller('orphans')
@WhenSuspended('if banned')
export class OrphansController {
  constructor(
    private readonly orphaning: Orphaning,
    private readonly series: SeriesReading,
  ) {}

  @Get('new')
  @Access('member')
  ask(@CurrentMember() member: Member, @CurrentVisit() visit: Visit): Promise<Page> {
    return this.confirm(member, visit.query);
  }

  /** For more works than an address could name. */
  @Post('new')
  @Access('member')
  async confirm(@CurrentMember() member: Member, @Fields() fields: URLSearchParams): Promise<Page> {
    const scope = scopeIn(fields, member);
    const works = await this.orphaning.worksIn(member, scope);
    const series = scope.seriesId ? await this.series.open(member, scope.seriesId) : null;
    if (series) enforce(canEditSeries(series));
    else if (works.length === 0) throw nothingToOrphan();
    return page('leaving/orphan', {
      title: series
        ? t('Orphan the series “{title}”, with your works in it?', { title: series.title })
        : t('{count, plural, one {Orphan this work?} other {Orphan these # works?}}', { count: works.length }),
      mainClass: 'orphans-new',
      works,
      mayHaveDrafts: scope.workIds?.length !== works.length,
      hidden: [...fields].filter(([name]) => SCOPE_FIELDS.includes(name)).map(([name, value]) => ({ name, value })),
      bylines: [
        { value: 'true', label: t('Take my name off') },
        { value: 'false', label: t('Leave my pseud’s name on, with no link to my account') },
      ],
      cancelPath: scope.workIds?.length === 1 ? paths.work(works[0]!) : paths.user(member),
    });
  }

  @Post()
  @Access('member')
  @Once()
  async orphan(@CurrentMember() member: Member, @Fields() fields: URLSearchParams): Promise<Reply> {
    const count = await this.orphaning.orphan(
      member,
      scopeIn(fields, member),
      /^(?:false|0)$/.test(fields.get('use_default') ?? ''),
    );
    return redirect(
      paths.user(member),
      t('{count, plural, =0 {The series has} one {The work has} other {# works have}} been orphaned.', { count }),
    );
  }
}

function nothingToOrphan(): Denied {
  return new Denied(t('There is no posted work of yours there to orphan.'));
}

/** The whole account has to be asked for by name, so that a form with nothing ticked orphans nothing. */
function scopeIn(fields: URLSearchParams, member: Member): OrphaningScope {
  const workIds = [...fields.getAll('work_id'), ...fields.getAll('work_ids[]')].filter(Boolean).map(idFrom);
  if (workIds.length > 0) return { workIds };
  const idIn = (name: string): number => {
    const id = idFrom(fields.get(name));
    if (id === 0) throw new NotFound();
    return id;
  };
  if (fields.has('series_id')) return { seriesId: idIn('series_id') };
  if (fields.has('pseud_id')) return { pseudId: idIn('pseud_id') };
  if (fields.get('user_id') === String(member.id)) return {};
  throw nothingToOrphan();
}
