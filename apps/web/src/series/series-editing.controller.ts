import { Controller, Delete, Get, Post, Put } from '@nestjs/common';
import { z } from 'zod';
import { CoCreators, Invitations } from '#archive/cocreators';
import { limits } from '#archive/posting';
import { type OpenSeries, SeriesEditing, SeriesReading, canEditSeries } from '#archive/series';
import { type Member, nameList } from '#archive/users';
import { bylineOf } from '#archive/works';
import { t } from '#platform/i18n';
import { EditConflict, enforce, idList, validate } from '#platform/rules';
import { asTyped } from '#text';
import { confirmPage } from '../forms/confirmation.js';
import { checkbox, text } from '../forms/fields.js';
import { type FieldView, FormDefinition, type FormOf } from '../forms/form.js';
import { Positions, orderOf } from '../forms/positions.js';
import {
  Access,
  CurrentMember,
  Fields,
  Id,
  Once,
  type Page,
  type Reply,
  WhenSuspended,
  page,
  redirect,
  redirectWithError,
} from '../http/index.js';
import { paths } from '../paths.js';
import { coCreatorFields, invitedOptions } from '../posting/co-creators.form.js';

const seriesForm = new FormDefinition({
  title: text('series[title]', () => t('Title')),
  summary: text('series[summary]', () => t('Description')),
  notes: text('series[series_notes]', () => t('Notes')),
  complete: checkbox('series[complete]', () => t('This series is complete')),
  ...coCreatorFields('series'),
  edits: text('series[lock_version]'),
});
type SeriesForm = FormOf<typeof seriesForm>;

@Controller('series/:seriesId')
export class SeriesEditingController {
  constructor(
    private readonly coCreators: CoCreators,
    private readonly editing: SeriesEditing,
    private readonly invitations: Invitations,
    private readonly series: SeriesReading,
  ) {}

  @Get('edit')
  @Access('member')
  async edit(@CurrentMember() member: Member, @Id('seriesId') id: number): Promise<Page> {
    const series = await this.editable(member, id);
    return this.formPage(member, series, savedForm(series));
  }

  @Put()
  @Access('member')
  @Once()
  async update(
    @CurrentMember() member: Member,
    @Id('seriesId') seriesId: number,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const series = await this.editable(member, seriesId);
    const form = seriesForm.read(fields, savedForm(series).values);
    try {
      const { coCreators, withdrawn } = validate(z.object({ coCreators: nameList, withdrawn: idList }), form.values);
      await this.editing.editAs(member, seriesId, async (tx, locked) => {
        await this.editing.rewrite(tx, locked, form.values, Number(form.values.edits));
        await this.invitations.withdraw(tx, { seriesId }, withdrawn);
        await this.coCreators.addToSeries(tx, member, seriesId, coCreators);
      });
      return redirect(paths.series(series), t('Your changes are saved.'));
    } catch (error) {
      if (!(error instanceof EditConflict)) return this.formPage(member, series, form.refusedBy(error));
      const saved = savedForm(await this.editable(member, seriesId));
      return this.formPage(member, series, form.changing({ edits: saved.values.edits }), form.differencesIn(saved));
    }
  }

  @Get('manage')
  @Access('member')
  async manage(@CurrentMember() member: Member, @Id('seriesId') id: number): Promise<Page> {
    return this.managePage(member, await this.editable(member, id), new Positions());
  }

  @Post('update_positions')
  @Access('member')
  @Once()
  async rearrange(
    @CurrentMember() member: Member,
    @Id('seriesId') id: number,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const series = await this.editable(member, id);
    const order = orderOf(await this.series.partsFor(member, id));
    if ((fields.get('shown_order') ?? order) !== order)
      return redirectWithError(
        paths.series(series, 'manage'),
        t('The series has changed since you opened that page, so nothing was moved. This is its order now.'),
      );
    const positions = new Positions(fields);
    if (!positions.numbers) return this.managePage(member, series, positions);
    await this.editing.rearrange(member, id, positions.numbers);
    return redirect(paths.series(series, 'manage'), t('The new order is saved.'));
  }

  @Post('works/:workId/remove')
  @Access('member')
  @Once()
  async removeWork(
    @CurrentMember() member: Member,
    @Id('seriesId') id: number,
    @Id('workId') workId: number,
  ): Promise<Reply> {
    await this.editing.removeWork(member, id, workId);
    return (await this.series.partsFor(member, id)).length > 0
      ? redirect(paths.series({ id }, 'manage'), t('The work is no longer in this series.'))
      : redirect(paths.userPage(member, 'series'), t('That was its last work, so the series has been deleted.'));
  }

  @Post('leave')
  @WhenSuspended('if banned')
  @Access('member')
  @Once()
  async leave(@CurrentMember() member: Member, @Id('seriesId') id: number): Promise<Reply> {
    await this.coCreators.leaveSeries(member, id);
    return redirect(
      paths.userPage(member, 'series'),
      t('You are no longer a creator of that series. Your works are still in it.'),
    );
  }

  @Get('confirm_delete')
  @Access('member')
  async confirmDelete(@CurrentMember() member: Member, @Id('seriesId') id: number): Promise<Page> {
    const series = await this.editable(member, id);
    return confirmPage({
      title: t('Delete this series?'),
      mainClass: 'series-confirm_delete',
      names: [series.title],
      consequence: t('Its works stay in the archive. Its description and notes go.'),
      action: paths.series(series),
      method: 'delete',
      button: t('Yes, delete it'),
      cancelPath: paths.series(series),
    });
  }

  @Delete()
  @WhenSuspended('if banned')
  @Access('member')
  @Once()
  async delete(@CurrentMember() member: Member, @Id('seriesId') id: number): Promise<Reply> {
    await this.editing.delete(member, id);
    return redirect(paths.userPage(member, 'series'), t('The series has been deleted.'));
  }

  private async editable(member: Member, id: number): Promise<OpenSeries> {
    const series = await this.series.open(member, id);
    enforce(canEditSeries(series));
    return series;
  }

  private async formPage(member: Member, series: OpenSeries, form: SeriesForm, conflict?: FieldView[]): Promise<Page> {
    const view = {
      title: t('Edit series'),
      mainClass: 'series-edit',
      action: paths.series(series),
      invited: invitedOptions(await this.invitations.pendingOn({ seriesId: series.id })),
      leavePath:
        bylineOf(series, 'creator').creators.some(({ userId }) => userId !== member.id) &&
        paths.series(series, 'leave'),
      conflict: conflict && { fields: conflict },
      limits,
    };
    return page('series/series-form', { ...view, ...form.view }, conflict ? 409 : form.status);
  }

  private async managePage(member: Member, series: OpenSeries, positions: Positions): Promise<Page> {
    const parts = await this.series.partsFor(member, series.id);
    const works = parts.map((work, index) => {
      const title = work.title || t('A work that you cannot see');
      const removePath = paths.series(series, `works/${work.id}/remove`);
      return {
        ...positions.fieldFor(work.id, index + 1, title),
        title,
        draft: work.draft,
        path: paths.work(work),
        removePath,
      };
    });
    const problems = works.filter(({ problem }) => problem);
    const view = {
      title: t('Order works'),
      mainClass: 'series-manage',
      seriesTitle: series.title,
      seriesPath: paths.series(series),
      action: paths.series(series, 'update_positions'),
      shownOrder: orderOf(parts),
      isLast: parts.length === 1,
    };
    return page('series/manage', { ...view, works, problems }, problems.length > 0 ? 422 : 200);
  }
}

function savedForm({ title, summary, notes, complete, edits }: OpenSeries): SeriesForm {
  return seriesForm.with({ title, summary: asTyped(summary), notes: asTyped(notes), complete, edits: String(edits) });
}
