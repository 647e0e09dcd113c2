import { Controller, Get, Param, Post } from '@nestjs/common';
import { ActivityLog, type Admin, may } from '#archive/admins';
import { CaseReading, CaseWork } from '#archive/cases';
import {
  ITEM_ACTIONS,
  ITEM_KINDS,
  ItemActions,
  type ItemRef,
  Items,
  asSeenBy,
  canActOn,
  subjectOf,
} from '#archive/moderation';
import { creatorName } from '#archive/works';
import { t } from '#platform/i18n';
import { Invalid, enforce } from '#platform/rules';
import { text } from '../../forms/fields.js';
import { FormDefinition } from '../../forms/form.js';
import {
  Access,
  CurrentViewer,
  CurrentVisit,
  Id,
  Once,
  Page,
  type Reply,
  type Visit,
  backTo,
  redirect,
  wordFrom,
} from '../../http/index.js';
import { paths, withParameter } from '../../paths.js';
import { activityView } from '../activity.view.js';
import { caseLinkView } from '../cases/case.view.js';
import { askFirst, consolePage } from '../console.view.js';
import { ACTIONS, caseOr, factsView, itemName, toolsView } from './item.view.js';

const UNDER = '/admin/look_up';

const lookUpForm = new FormDefinition({
  url: text('url', () => t('The address of a work, series, bookmark, comment or member')),
});

/** Who may do what depends on the item, so `canActOn` decides here. */
@Controller('admin')
export class ItemsController {
  constructor(
    private readonly actions: ItemActions,
    private readonly activities: ActivityLog,
    private readonly caseWork: CaseWork,
    private readonly cases: CaseReading,
    private readonly items: Items,
  ) {}

  @Get('look_up')
  @Access({ admin: 'use the console' })
  async lookUp(@CurrentViewer() admin: Admin, @CurrentVisit() { query }: Visit): Promise<Reply> {
    const form = lookUpForm.read(query);
    const { url } = form.values;
    const commentId = /#comment_(\d+)\s*$/.exec(url)?.[1];
    const path = commentId ? `/comments/${commentId}` : this.items.pathIn(url);
    const item = path && (await this.items.at(path));
    if (item) return redirect(paths.adminItem(item));
    if (/^[^\s/]+$/.test(url.trim()) && may(admin, 'find and troubleshoot members'))
      return redirect(withParameter('/admin/users', 'q', url.trim()));
    const shown = url
      ? form.refusedBy(new Invalid({ url: t('That is not the address of one of those on this archive.') }))
      : form;
    return consolePage(
      admin,
      UNDER,
      'admin/moderation/look-up',
      { title: t('Look something up'), ...shown.view },
      shown.status,
    );
  }

  @Get('items/:itemKind/:itemId')
  @Access({ admin: 'use the console' })
  async show(@CurrentViewer() admin: Admin, @Param('itemKind') kind: string, @Id('itemId') id: number): Promise<Page> {
    const ref = itemAt(kind, id);
    const [item, found] = [await this.items.read(ref), await this.cases.about(admin, ref)];
    const caseId = found?.state === 'open' ? found.id : undefined;
    const origin = { ...(await this.items.originOf(admin, ref)), mayBlock: may(admin, 'keep the email blocklist') };
    return consolePage(admin, UNDER, 'admin/moderation/item', {
      title: t('Moderate'),
      facts: item && { ...factsView(admin, item, caseId), origin },
      tools: item && toolsView(admin, item, await this.items.accountsBehind(item, item), caseId),
      ...caseLinkView(admin, item, found),
      activities:
        may(admin, 'read the activity log') &&
        (await this.activities.ofCase(admin, null, subjectOf(ref))).map(activityView),
    });
  }

  @Get('items/:itemKind/:itemId/actions/:action')
  @Access({ admin: 'use the console' })
  async confirm(
    @CurrentVisit() visit: Visit,
    @Param() { itemKind, action: name }: Record<string, string>,
    @Id('itemId') id: number,
  ): Promise<Page> {
    const admin = await this.caseWork.actingFor(visit.viewer as Admin, visit.query.get('case'));
    const [item, action] = [
      asSeenBy(admin, await this.items.find(itemAt(itemKind!, id))),
      wordFrom(ITEM_ACTIONS, name),
    ];
    enforce(canActOn(admin, item, action));
    const { label, warning } = ACTIONS[action];
    return askFirst(admin, admin.caseId ? '/admin/cases' : UNDER, {
      title: `${label()}?`,
      names: [itemName(item), item.title, item.creators.map(creatorName).join(', ')].filter(Boolean),
      intro: [warning?.(item)],
      action: paths.adminItem(item, `actions/${action}`, admin.caseId),
      button: label(),
      cancelPath: caseOr(admin, paths.adminItem(item)),
    });
  }

  @Post('items/:itemKind/:itemId/actions/:action')
  @Access({ admin: 'use the console' })
  @Once()
  async perform(
    @CurrentVisit() visit: Visit,
    @Param() { itemKind, action }: Record<string, string>,
    @Id('itemId') id: number,
  ): Promise<Reply> {
    const [admin, ref] = [
      await this.caseWork.actingFor(visit.viewer as Admin, visit.query.get('case')),
      itemAt(itemKind!, id),
    ];
    await this.actions.perform(admin, ref, wordFrom(ITEM_ACTIONS, action));
    return backTo(visit, caseOr(admin, paths.adminItem(ref)), t('That is done.'));
  }
}

/** An account has pages of its own. */
function itemAt(kind: string, id: number): ItemRef {
  return {
    kind: wordFrom(
      ITEM_KINDS.filter((one) => one !== 'user'),
      kind,
    ),
    id,
  };
}
