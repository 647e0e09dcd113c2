import { Controller, Get, Post } from '@nestjs/common';
import { type RevisionEntry, Revisions, limits } from '#archive/posting';
import type { Member } from '#archive/users';
import { t } from '#platform/i18n';
import { safe } from '#platform/templates';
import { asTyped } from '#text';
import { compareTexts } from '#text/comparing';
import { localMinute } from '../frame/dates.js';
import {
  Access,
  CurrentMember,
  Id,
  Once,
  type Page,
  QueryText,
  type Reply,
  idFrom,
  page,
  redirect,
} from '../http/index.js';
import { paths } from '../paths.js';
import { EditableWorks } from '../posting/editable-works.js';

@Controller('works/:workId/chapters/:chapterId/revisions')
export class RevisionsController {
  constructor(
    private readonly editable: EditableWorks,
    private readonly revisions: Revisions,
  ) {}

  @Get()
  @Access('member')
  async index(
    @CurrentMember() member: Member,
    @Id('workId') workId: number,
    @Id('chapterId') chapterId: number,
  ): Promise<Page> {
    const { work, chapter } = await this.editable.findWithChapter(member, workId, chapterId);
    const revisions = await this.revisions.of(work, chapterId);
    return page('revisions/revisions', {
      title: t('Earlier versions of chapter {number}', { number: String(chapter.number) }),
      mainClass: 'revisions-index',
      workTitle: work.title,
      chapterPath: paths.chapter(work, chapter),
      editPath: paths.editChapter(work, chapter),
      max: limits.MAX_REVISIONS,
      revisions: revisions.map((revision) => ({
        ...revision,
        label: labelOf(member, revision),
        path: paths.revisions(work, chapter, revision),
      })),
    });
  }

  @Get(':revisionId')
  @Access('member')
  async compare(
    @CurrentMember() member: Member,
    @Id('workId') workId: number,
    @Id('chapterId') chapterId: number,
    @Id('revisionId') id: number,
    @QueryText('against') against: string,
  ): Promise<Page> {
    const { work, chapter } = await this.editable.findWithChapter(member, workId, chapterId);
    const revision = await this.revisions.find(work, chapterId, id);
    const other = against ? await this.revisions.find(work, chapterId, idFrom(against)) : chapter;
    const labels = {
      summary: t('Chapter summary'),
      notes: t('Notes at the beginning'),
      content: t('Chapter text'),
      endNotes: t('Notes at the end'),
    };
    const texts = [
      { label: t('Chapter title'), before: revision.title, after: other.title },
      ...(Object.keys(labels) as (keyof typeof labels)[]).map((part) => ({
        label: labels[part],
        before: asTyped(revision[part]),
        after: asTyped(other[part]),
      })),
    ];
    const others = (await this.revisions.of(work, chapterId)).filter((each) => each.id !== id);
    return page('revisions/revision', {
      title: labelOf(member, revision),
      mainClass: 'revisions-show',
      listPath: paths.revisions(work, chapter),
      path: paths.revisions(work, chapter, revision),
      restorePath: `${paths.revisions(work, chapter, revision)}/restore`,
      against,
      others: [
        { value: '', label: t('The chapter as it is now') },
        ...others.map((each) => ({ value: String(each.id), label: labelOf(member, each) })),
      ],
      comparisons: texts
        .filter(({ before, after }) => before !== after)
        .map(({ label, before, after }) => ({ label, passages: compareTexts(before, after) })),
      content: safe(revision.content),
    });
  }

  @Post(':revisionId/restore')
  @Access('member')
  @Once()
  async restore(
    @CurrentMember() member: Member,
    @Id('workId') workId: number,
    @Id('chapterId') chapterId: number,
    @Id('revisionId') id: number,
  ): Promise<Reply> {
    const { work } = await this.editable.find(member, workId);
    await this.revisions.restore(member, work, chapterId, id);
    return redirect(paths.chapter(work, { id: chapterId }), t('That version has been restored.'));
  }
}

function labelOf(member: Member, { replacedAt }: RevisionEntry): string {
  return t('As it was until {time}', { time: localMinute(member, replacedAt) });
}
