import { Controller, Get, Post } from '@nestjs/common';
import { type Admin, may } from '#archive/admins';
import { CommentModeration, SpamWaves } from '#archive/comments';
import { ItemActions, SpamWorks } from '#archive/moderation';
import { bylineOf, bylineText } from '#archive/works';
import { t, utcMinute } from '#platform/i18n';
import { safe } from '#platform/templates';
import { withMediaAsLinks } from '#text';
import {
  Access,
  CurrentViewer,
  CurrentVisit,
  Page,
  PageNumber,
  QueryText,
  type Reply,
  type Visit,
} from '../../http/index.js';
import { paths } from '../../paths.js';
import { filterMenu, listPage, searchIn } from '../console-lists.js';
import type { Row } from '../../lists/rows.view.js';
import { commentRow, judgeEach } from './comment-rows.js';

/** What is waiting for a person to say whether it is spam. */
@Controller('admin')
export class ReviewQueuesController {
  constructor(
    private readonly actions: ItemActions,
    private readonly comments: CommentModeration,
    private readonly spamWorks: SpamWorks,
    private readonly waves: SpamWaves,
  ) {}

  @Get('spam/comments')
  @Access({ admin: 'mark spam' })
  async held(
    @CurrentViewer() admin: Admin,
    @CurrentVisit() visit: Visit,
    @PageNumber() pageNumber: number,
  ): Promise<Page> {
    return listPage(visit, '/admin/spam/comments', {
      title: t('Held comments'),
      intro: [
        t(
          'The spam check doubts these, so readers do not see them and nobody has been emailed. A work’s creators can see them, and approve them. To find some by their text or sender, use Spam waves.',
        ),
      ],
      found: await this.waves.waiting(admin, 'held', pageNumber),
      row: (comment) => ({ ...commentRow(comment), tick: comment.id }),
      bulk: { action: '/admin/spam/comments', buttons: verdicts(t('Not spam')) },
      empty: t('No comment is being held.'),
    });
  }

  @Post('spam/comments')
  @Access({ admin: 'mark spam' })
  judgeHeld(@CurrentVisit() visit: Visit): Promise<Reply> {
    return this.judgeComments(visit, '/admin/spam/comments');
  }

  @Get('news_comments')
  @Access({ admin: 'approve, freeze or hide comments on news' })
  async onNews(
    @CurrentViewer() admin: Admin,
    @CurrentVisit() visit: Visit,
    @PageNumber() pageNumber: number,
  ): Promise<Page> {
    return listPage(visit, '/admin/news_comments', {
      title: t('Comments on news to approve'),
      found: await this.waves.waiting(admin, 'on news', pageNumber),
      row: (comment) => ({ ...commentRow(comment), tick: comment.id }),
      bulk: {
        action: '/admin/news_comments',
        buttons: verdicts(t('Approve')).slice(0, may(admin, 'mark spam on news') ? 2 : 1),
      },
      empty: t('None is waiting.'),
    });
  }

  @Post('news_comments')
  @Access({ admin: 'approve, freeze or hide comments on news' })
  judgeOnNews(@CurrentVisit() visit: Visit): Promise<Reply> {
    return this.judgeComments(visit, '/admin/news_comments');
  }

  @Get('spam/works')
  @Access({ admin: 'mark works as spam' })
  async suspectWorks(@CurrentVisit() visit: Visit, @QueryText('verdict') verdict: string): Promise<Page> {
    const kinds = [
      { value: '', label: t('Waiting') },
      { value: 'spam', label: t('Marked as spam') },
    ];
    return listPage(visit, '/admin/spam/works', {
      title: t('Suspect works'),
      intro: [
        t(
          'New members’ works that read like adverts. Marking one as spam hides it and emails its creators. It can be undone.',
        ),
      ],
      search: t('Title'),
      filters: [filterMenu(visit, 'verdict', t('Show'), kinds)],
      found: await this.spamWorks.list(verdict === 'spam' ? 'spam' : 'suspect', ...searchIn(visit)),
      row: (work) => ({ ...workRow(work), tick: work.id }),
      bulk: { action: '/admin/spam/works', buttons: verdicts(t('Not spam')) },
      empty: t('There are none.'),
    });
  }

  @Post('spam/works')
  @Access({ admin: 'mark works as spam' })
  judgeWorks(@CurrentViewer() admin: Admin, @CurrentVisit() visit: Visit): Promise<Reply> {
    return judgeEach(visit, '/admin/spam/works', (id, isSpam) =>
      this.actions.perform(admin, { kind: 'work', id }, isSpam ? 'spam' : 'not_spam'),
    );
  }

  @Get('hidden_works')
  @Access({ admin: 'hide works and series' })
  async hiddenWorks(@CurrentVisit() visit: Visit): Promise<Page> {
    return listPage(visit, '/admin/hidden_works', {
      title: t('Hidden works'),
      search: t('Title'),
      found: await this.spamWorks.list('hidden', ...searchIn(visit)),
      row: workRow,
      empty: t('No work is hidden.'),
    });
  }

  private judgeComments(visit: Visit, path: string): Promise<Reply> {
    return judgeEach(visit, path, (id, isSpam) =>
      isSpam ? this.comments.setSpam(visit.viewer, id, true) : this.comments.approve(visit.viewer, id),
    );
  }
}

function verdicts(fine: string): { value: string; label: string }[] {
  return [
    { value: 'fine', label: fine },
    { value: 'spam', label: t('Mark as spam') },
  ];
}

function workRow({
  id,
  title,
  summary,
  credits,
  hidden,
  revisedAt,
}: Awaited<ReturnType<SpamWorks['list']>>['items'][number]): Row {
  return {
    title,
    path: paths.adminItem({ kind: 'work', id }),
    marks: [hidden && t('Hidden')],
    html: safe(withMediaAsLinks(summary)),
    hint: [bylineText(bylineOf({ anonymous: false, credits })), utcMinute(revisedAt)],
  };
}
