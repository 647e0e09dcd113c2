import { Controller, Post } from '@nestjs/common';
import type { Member } from '#archive/users';
import { Bins, LIST_ACTIONS, MAX_TAGS_AT_ONCE, Wrangling, actOnList } from '#archive/wrangling';
import { t } from '#platform/i18n';
import { Invalid } from '#platform/rules';
import { wholeNumberFrom } from '#text';
import { Access, CurrentVisit, Once, Redirect, type Reply, type Visit, page, redirect } from '../http/index.js';
import { localPath, withParameter } from '../paths.js';
import { isConfirmed } from './confirmation.view.js';
import { type ListForm, readListForm } from './list.form.js';
import { listView } from './list.view.js';
import { QUEUE_PATH, backAfter, wranglingLinks } from './wrangling.view.js';

const MAX_SNOOZE_DAYS = 365;
const USUAL_SNOOZE_DAYS = 7;
/** The message travels in a cookie. */
const MAX_REMARK_LENGTH = 120;

@Controller('tag_wranglings')
export class ListActionsController {
  constructor(
    private readonly bins: Bins,
    private readonly wrangling: Wrangling,
  ) {}

  @Post()
  @Access('wrangler')
  @Once()
  async act(@CurrentVisit() visit: Visit): Promise<Reply> {
    const { verb, form } = readListForm(visit.fields);
    const tags = form.values.tags.map(wholeNumberFrom).filter((id) => id !== null);
    const backPath = localPath(form.values.back) ?? QUEUE_PATH;
    if (tags.length === 0) return new Redirect(backPath, { kind: 'error', text: t('Tick at least one tag.') });
    try {
      if (visit.member && (verb === 'snooze' || verb === 'wake')) {
        const notice = await this.snooze(visit.member, tags, verb, form);
        return redirect(
          verb === 'wake' ? backPath : withParameter(backPath, 'snoozed', tags.slice(0, MAX_TAGS_AT_ONCE).join(' ')),
          notice,
        );
      }
      return await this.change(visit, verb, form, tags);
    } catch (error) {
      const refused = form.refusedBy(error);
      const rows = await this.bins.chosen(tags.slice(0, MAX_TAGS_AT_ONCE));
      const view = {
        title: t('The tags that you chose'),
        mainClass: 'tag_wranglings-index',
        dashboard: wranglingLinks(),
        newName: form.values.synonymOf,
        tabs: [{ label: t('Back'), links: [{ label: t('← Back to the list'), path: backPath }] }],
        elsewhere: { path: backPath, label: t('Go back and tick some') },
      };
      return page('wrangling/list', { ...view, ...listView(visit.viewer, rows, refused, null) }, refused.status);
    }
  }

  private async change(
    { viewer, fields }: Visit,
    verb: string,
    { values }: ListForm,
    tags: number[],
  ): Promise<Redirect> {
    const action = LIST_ACTIONS.find((known) => known === verb);
    if (!action) throw new Invalid({ tags: t('Choose from: {names}.', { names: LIST_ACTIONS.join(', ') }) });
    const undecided = fields
      .getAll('undecided[]')
      .map(wholeNumberFrom)
      .filter((id) => id !== null);
    const input = { ...values, tags, undecided, mayCreate: fields.get('new_name') === values.synonymOf };
    const remarks: string[] = [];
    const lines = await this.wrangling.change(viewer!, isConfirmed(fields), async (actions) => {
      const skipped = await actOnList(actions, action, input);
      remarks[0] =
        skipped.parents.length > 0
          ? t('Skipped, for not being canonical: {names}', { names: briefly(skipped.parents) })
          : '';
      remarks[1] =
        skipped.tags.length > 0
          ? t('These cannot belong to a tag of that type: {names}', { names: briefly(skipped.tags) })
          : '';
    });
    return backAfter(fields, lines, remarks.filter(Boolean).join('; '));
  }

  private async snooze(member: Member, tags: number[], verb: 'snooze' | 'wake', { values }: ListForm): Promise<string> {
    const days = verb === 'wake' ? 0 : Math.min(wholeNumberFrom(values.days) || USUAL_SNOOZE_DAYS, MAX_SNOOZE_DAYS);
    await this.bins.snooze(member, tags.slice(0, MAX_TAGS_AT_ONCE), days);
    return days > 0 ? t('Snoozed for {days, plural, one {# day} other {# days}}.', { days }) : t('Back in your queue.');
  }
}

function briefly(names: string[]): string {
  const all = names.join(', ');
  return all.length > MAX_REMARK_LENGTH ? `${all.slice(0, MAX_REMARK_LENGTH).toWellFormed()}…` : all;
}
