import { Controller, Delete, Get, Param, Put } from '@nestjs/common';
import { Scheduling } from '#archive/posting';
import { type Member, preferencesOf } from '#archive/users';
import type { ChapterEntry, OpenWork } from '#archive/works';
import { clockTime, t } from '#platform/i18n';
import { Denied, NotFound } from '#platform/rules';
import { checkbox, text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import {
  Access,
  CurrentMember,
  Fields,
  Id,
  type Page,
  type Reply,
  WhenSuspended,
  idFrom,
  page,
  redirect,
} from '../http/index.js';
import { paths } from '../paths.js';
import { EditableWorks } from './editable-works.js';

const PATHS = ['schedule', 'chapters/:chapterId/schedule'];

const scheduleForm = new FormDefinition({
  time: text('schedule[time]', () => t('Day and time')),
  timeZone: text('schedule[time_zone]', () => t('Time zone')),
  allChapters: checkbox('schedule[all_chapters]', () => t('Post all of its chapters then, and not only the first')),
});

/** A draft chapter, or with `isWork` the first chapter of a draft work. */
interface Draft {
  work: OpenWork;
  index: ChapterEntry[];
  chapter: ChapterEntry;
  isWork: boolean;
}

@Controller('works/:workId')
export class SchedulesController {
  constructor(
    private readonly editable: EditableWorks,
    private readonly scheduling: Scheduling,
  ) {}

  @Get(PATHS)
  @Access('member')
  async edit(
    @CurrentMember() member: Member,
    @Id('workId') workId: number,
    @Param('chapterId') chapterId?: string,
  ): Promise<Page> {
    const draft = await this.draftOf(member, workId, chapterId);
    const { timeZone } = preferencesOf(member);
    const { postAt } = draft.chapter;
    const allChapters = postAt !== null && dueWith(draft).length === draft.index.length;
    return schedulePage(
      draft,
      scheduleForm.with({ time: postAt ? clockTime(postAt, timeZone) : '', timeZone, allChapters }),
    );
  }

  @Put(PATHS)
  @Access('member')
  async schedule(
    @CurrentMember() member: Member,
    @Id('workId') workId: number,
    @Fields() fields: URLSearchParams,
    @Param('chapterId') chapterId?: string,
  ): Promise<Reply> {
    const draft = await this.draftOf(member, workId, chapterId);
    const form = scheduleForm.read(fields, { timeZone: preferencesOf(member).timeZone });
    const ids = (draft.isWork && form.values.allChapters ? draft.index : [draft.chapter]).map(({ id }) => id);
    try {
      await this.scheduling.schedule(member, workId, ids, form.values);
      const leftOut = dueWith(draft).filter((id) => !ids.includes(id));
      if (leftOut.length > 0) await this.scheduling.cancel(member, workId, leftOut);
      return redirect(pageOf(draft), t('It is scheduled.'));
    } catch (error) {
      return schedulePage(draft, form.refusedBy(error));
    }
  }

  @Delete(PATHS)
  @WhenSuspended('allowed')
  @Access('member')
  async cancel(
    @CurrentMember() member: Member,
    @Id('workId') workId: number,
    @Param('chapterId') chapterId?: string,
  ): Promise<Reply> {
    const draft = await this.draftOf(member, workId, chapterId);
    // Any chapter of a draft would post the work.
    await this.scheduling.cancel(
      member,
      workId,
      (draft.isWork ? draft.index : [draft.chapter]).map(({ id }) => id),
    );
    return redirect(pageOf(draft), t('It is no longer scheduled, and stays a draft.'));
  }

  private async draftOf(member: Member, workId: number, chapterId: string | undefined): Promise<Draft> {
    const { work, index } = await this.editable.find(member, workId);
    const isWork = chapterId === undefined;
    const chapter = isWork ? index[0] : index.find(({ id }) => id === idFrom(chapterId));
    if (!chapter) throw new NotFound();
    if (!(isWork ? work : chapter).draft) throw new Denied(t('That has been posted already.'));
    return { work, index, chapter, isWork };
  }
}

/** The chapters that were scheduled together with the work. */
function dueWith({ index, chapter: { postAt }, isWork }: Draft): number[] {
  return isWork && postAt
    ? index.filter((chapter) => chapter.postAt?.getTime() === postAt.getTime()).map(({ id }) => id)
    : [];
}

function pageOf({ work, chapter, isWork }: Draft): string {
  return isWork ? paths.work(work) : paths.chapter(work, chapter);
}

function schedulePage(draft: Draft, form: FormOf<typeof scheduleForm>): Page {
  const { work, index, chapter, isWork } = draft;
  const view = {
    title: isWork ? t('Schedule this work') : t('Schedule chapter {number}', { number: String(chapter.number) }),
    mainClass: 'works-schedule',
    workTitle: work.title,
    backPath: pageOf(draft),
    action: paths.schedule(work, isWork ? undefined : chapter),
    guessesZone: form.values.time === '' && form.values.timeZone === 'UTC',
    postsWork: work.draft && !isWork,
    hasMoreDrafts: isWork && index.length > 1,
    isScheduled: isWork ? index.some(({ postAt }) => postAt) : chapter.postAt !== null,
  };
  return page('posting/schedule', { ...view, ...form.view }, form.status);
}
