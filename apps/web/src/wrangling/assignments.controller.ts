import { Controller, Delete, Get, Post } from '@nestjs/common';
import { Assignments } from '#archive/wrangling';
import { t } from '#platform/i18n';
import { checkbox, text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { Access, CurrentVisit, type Page, PageNumber, type Reply, type Visit, page } from '../http/index.js';
import { pagerFor } from '../listings/listing.view.js';
import { localPath, paths } from '../paths.js';
import { Desk } from './desk.js';
import { backAfter, wranglingLinks } from './wrangling.view.js';

const assignmentForm = new FormDefinition({
  wrangler: text('assignment[wrangler]', () => t('Wrangler')),
  fandoms: text('assignment[fandoms]', () => t('Fandoms')),
});

const filterForm = new FormDefinition({
  prefix: text('prefix', () => t('Name begins with')),
  medium: text('medium', () => t('Medium')),
  wrangler: text('wrangler', () => t('Assigned to')),
  unassigned: checkbox('unassigned', () => t('Only those with no wrangler')),
});

@Controller('tag_wranglers')
export class AssignmentsController {
  constructor(
    private readonly assignments: Assignments,
    private readonly desk: Desk,
  ) {}

  @Get()
  @Access('wrangler')
  index(@CurrentVisit() visit: Visit, @PageNumber() pageNumber: number): Promise<Page> {
    return this.show(visit, assignmentForm.with({ wrangler: visit.member?.username }), visit.url, pageNumber);
  }

  @Post()
  @Access('wrangler')
  assign(@CurrentVisit() visit: Visit): Promise<Reply> {
    return this.change(visit, true);
  }

  @Delete()
  @Access('wrangler')
  unassign(@CurrentVisit() visit: Visit): Promise<Reply> {
    return this.change(visit, false);
  }

  private async change(visit: Visit, isAssigned: boolean): Promise<Reply> {
    const form = assignmentForm.read(visit.fields, { wrangler: visit.member?.username });
    const back = localPath(visit.fields.get('back')) ?? '/tag_wranglers';
    try {
      return backAfter(
        new URLSearchParams({ back }),
        await this.assignments.setAssigned(visit.viewer!, form.values, isAssigned),
      );
    } catch (error) {
      return this.show(visit, form.refusedBy(error), '/tag_wranglers', 1);
    }
  }

  private async show(
    visit: Visit,
    form: FormOf<typeof assignmentForm>,
    back: string,
    pageNumber: number,
  ): Promise<Page> {
    const filters = filterForm.read(visit.query);
    const found = await this.assignments.fandoms(filters.values, pageNumber);
    const wranglers = (await this.assignments.wranglers()).map(({ username }) => ({
      value: username,
      label: username,
    }));
    const me = visit.member?.username;
    const view = {
      title: t('Assignments'),
      mainClass: 'tag_wranglers-index',
      dashboard: wranglingLinks('assignments'),
      ...(await this.desk.of(visit, back)),
      back,
      filters: filters.view.fields,
      options: { wranglers, anyWrangler: [{ value: '', label: t('Anyone') }, ...wranglers] },
      total: found.total,
      fandoms: found.fandoms.map((fandom) => ({
        ...fandom,
        path: paths.tagBins(fandom),
        canTake: me && !fandom.wranglers.includes(me),
      })),
      pager: pagerFor(found, back),
    };
    return page('wrangling/assignments', { ...view, ...form.view }, form.status);
  }
}
