import { Controller, Delete, Get, Post } from '@nestjs/common';
import type { Admin } from '#archive/admins';
import { CaseReading } from '#archive/cases';
import { Copies, DAYS_SEALED, itemNamedBy } from '#archive/moderation';
import { t, utcMinute } from '#platform/i18n';
import { NotFound } from '#platform/rules';
import { safe } from '#platform/templates';
import { withMediaAsLinks } from '#text';
import {
  Access,
  CurrentViewer,
  CurrentVisit,
  Id,
  Once,
  Page,
  PageNumber,
  type Reply,
  type Visit,
  pageNumberIn,
  redirect,
} from '../../http/index.js';
import { pagerFor } from '../../listings/listing.view.js';
import { paths } from '../../paths.js';
import { listPage } from '../console-lists.js';
import { askFirst, consolePage } from '../console.view.js';
import type { Link } from '../../lists/rows.view.js';
import { factsView, itemName } from '../moderation/item.view.js';

const SEALS = '/admin/seals';

@Controller('admin')
export class CopiesController {
  constructor(
    private readonly cases: CaseReading,
    private readonly copies: Copies,
  ) {}

  @Get('cases/:caseId/copies/:copyId')
  @Access({ admin: 'open cases' })
  async ofCase(
    @CurrentViewer() admin: Admin,
    @CurrentVisit() visit: Visit,
    @Id('caseId') caseId: number,
    @Id('copyId') id: number,
  ): Promise<Page> {
    const found = await this.cases.find(admin, caseId);
    if (!(await this.cases.holdsCopy(found, id))) throw new NotFound();
    return this.copyPage(visit, '/admin/cases', id, { label: t('Back to the case'), path: paths.case(found) });
  }

  @Get('seals')
  @Access({ admin: 'open sealed copies' })
  async seals(@CurrentVisit() visit: Visit, @PageNumber() pageNumber: number): Promise<Page> {
    return listPage(visit, SEALS, {
      title: t('Under seal'),
      intro: [
        t('Only the legal team can open these. Each is purged {days} days after it was sealed, unless it is held.', {
          days: DAYS_SEALED,
        }),
      ],
      found: await this.copies.seals(pageNumber),
      row: ({ id, subject, isHeld, copyIds, createdAt }) => ({
        title: itemName(itemNamedBy(subject)!),
        marks: [isHeld && t('Held')],
        hint: [utcMinute(createdAt)],
        buttons: [
          {
            label: isHeld ? t('Release') : t('Hold'),
            action: `${SEALS}/${id}/hold`,
            method: isHeld ? 'delete' : undefined,
          },
        ],
        links: [
          ...(copyIds?.split(',') ?? []).map((copyId, place) => ({
            label: t('Copy {number}', { number: place + 1 }),
            path: `${SEALS}/copies/${copyId}`,
          })),
          !isHeld && { label: t('Purge…'), path: `${SEALS}/${id}/confirm_delete` },
        ],
      }),
      empty: t('Nothing is under seal.'),
    });
  }

  @Get('seals/copies/:copyId')
  @Access({ admin: 'open sealed copies' })
  sealed(@CurrentVisit() visit: Visit, @Id('copyId') id: number): Promise<Page> {
    return this.copyPage(visit, SEALS, id, { label: t('Back to the list'), path: SEALS });
  }

  @Post('seals/:sealId/hold')
  @Access({ admin: 'open sealed copies' })
  async hold(@CurrentViewer() admin: Admin, @Id('sealId') id: number): Promise<Reply> {
    await this.copies.setHeld(admin, id, true);
    return redirect(SEALS, t('It is kept until you release it.'));
  }

  @Delete('seals/:sealId/hold')
  @Access({ admin: 'open sealed copies' })
  async release(@CurrentViewer() admin: Admin, @Id('sealId') id: number): Promise<Reply> {
    await this.copies.setHeld(admin, id, false);
    return redirect(SEALS, t('It is no longer held. If it is past its time, it is purged within the hour.'));
  }

  @Get('seals/:sealId/confirm_delete')
  @Access({ admin: 'open sealed copies' })
  async confirmPurge(@CurrentViewer() admin: Admin, @Id('sealId') id: number): Promise<Page> {
    const [seal] = (await this.copies.seals(1, id)).items;
    if (!seal) throw new NotFound();
    return askFirst(admin, SEALS, {
      title: t('Purge every copy?'),
      names: [itemName(itemNamedBy(seal.subject)!)],
      intro: [t('Nobody will be able to see it again. This cannot be undone.')],
      action: `${SEALS}/${id}`,
      method: 'delete',
      button: t('Yes, purge them'),
      cancelPath: SEALS,
    });
  }

  @Delete('seals/:sealId')
  @Access({ admin: 'open sealed copies' })
  @Once()
  async purge(@CurrentViewer() admin: Admin, @Id('sealId') id: number): Promise<Reply> {
    await this.copies.purge(admin, id);
    return redirect(SEALS, t('Every copy has been purged.'));
  }

  private async copyPage({ viewer, query, url }: Visit, under: string, id: number, back: Link): Promise<Page> {
    const admin = viewer as Admin;
    const copy = await this.copies.open(admin, id);
    const place = Math.min(pageNumberIn(query), copy.chapters.length);
    const chapter = copy.chapters[place - 1];
    return consolePage(admin, under, 'admin/cases/copy', {
      title: t('A copy from {time}', { time: utcMinute(copy.createdAt) }),
      back,
      // What is under seal has gone.
      facts: { ...factsView(admin, copy.item), ...(under === SEALS && { path: null }) },
      chapter: chapter && {
        number: place,
        title: chapter.title,
        content: safe(withMediaAsLinks((await this.copies.chapterOf(copy, chapter.position))!)),
      },
      pager: chapter && pagerFor({ page: place, lastPage: copy.chapters.length }, url),
    });
  }
}
