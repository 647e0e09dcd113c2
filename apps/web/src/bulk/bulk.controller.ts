import { Controller, Get, Post, Put } from '@nestjs/common';
import { BulkEditing } from '#archive/posting';
import { WorkSkins } from '#archive/skins';
import type { Member } from '#archive/users';
import { WorkDeletion, WorkListings, type WorkTitle } from '#archive/works';
import { t } from '#platform/i18n';
import { Invalid } from '#platform/rules';
import { confirmPage } from '../forms/confirmation.js';
import { checkbox, text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import {
  Access,
  Fields,
  Once,
  OwnAccount,
  type Page,
  PageNumber,
  type Reply,
  WhenSuspended,
  idFrom,
  page,
  redirect,
} from '../http/index.js';
import { earlierLater } from '../listings/listing.view.js';
import { paths } from '../paths.js';
import { coCreatorFields } from '../posting/co-creators.form.js';
import { TAG_FIELDS, commentingOptions, optionalTagOptions } from '../posting/tag-fields.js';
import { subjectView } from '../users/dashboard.view.js';
import { Subjects } from '../users/subjects.js';
import { type Outcome, outcomeOf } from './outcomes.js';

const MAX_WORKS = 500;

const bulkForm = new FormDefinition({
  addedCollections: text('work[collections_to_add]', () => t('Add them to these collections')),
  removedCollections: text('work[collections_to_remove]', () => t('Take them out of these collections')),
  ...TAG_FIELDS,
  ...coCreatorFields('work'),
  leaves: checkbox('work[remove_me]', () => t('Remove me as a co-creator')),
  restricted: text('work[restricted]', () => t('For members only')),
  skinId: text('work[work_skin_id]', () => t('Work skin')),
  commenting: text('work[comment_permissions]', () => t('Who may comment')),
  commentsModerated: text('work[moderated_commenting_enabled]', () => t('Approve each comment first')),
});

@Controller('users/:username/works')
export class BulkController {
  constructor(
    private readonly deletion: WorkDeletion,
    private readonly editing: BulkEditing,
    private readonly listings: WorkListings,
    private readonly skins: WorkSkins,
    private readonly subjects: Subjects,
  ) {}

  @Get('show_multiple')
  @Access('member')
  async choose(@OwnAccount() member: Member, @PageNumber() pageNumber: number): Promise<Page> {
    const works = await this.listings.titlesOf(member, MAX_WORKS + 1, Math.min(pageNumber - 1, 1e6) * MAX_WORKS);
    return page('bulk/choose', {
      ...subjectView(member, await this.subjects.find(member, member.username), 'works'),
      title: t('Edit several works'),
      mainClass: 'works-show_multiple dashboard',
      works: works.slice(0, MAX_WORKS),
      editPath: pathTo(member, 'edit'),
      deletePath: pathTo(member, 'confirm_delete'),
      pager: earlierLater(pageNumber, works.length > MAX_WORKS, pathTo(member, 'show')),
    });
  }

  @Post('edit_multiple')
  @Access('member')
  async edit(@OwnAccount() member: Member, @Fields() fields: URLSearchParams): Promise<Page> {
    return this.editPage(member, await this.chosen(member, fields), bulkForm.with({}));
  }

  @Put('update_multiple')
  @Access('member')
  @Once()
  async update(@OwnAccount() member: Member, @Fields() fields: URLSearchParams): Promise<Reply> {
    const works = await this.chosen(member, fields);
    const form = bulkForm.read(fields);
    try {
      const edit = this.editing.read(form.values);
      const outcomes = await forEach(works, t('Changed'), (id) => this.editing.apply(member, id, edit));
      const [problem, ...others] = new Set(outcomes.map((outcome) => outcome.problem));
      // The fault is then in what was typed, so the form comes back.
      if (problem && others.length === 0) throw new Invalid({ works: problem });
      return report(member, outcomes);
    } catch (error) {
      return this.editPage(member, works, form.refusedBy(error));
    }
  }

  @Post('confirm_delete_multiple')
  @WhenSuspended('if banned')
  @Access('member')
  async confirmDelete(@OwnAccount() member: Member, @Fields() fields: URLSearchParams): Promise<Page> {
    const works = await this.chosen(member, fields);
    return confirmPage({
      title: t('{count, plural, one {Delete this work?} other {Delete these # works?}}', { count: works.length }),
      mainClass: 'works-confirm_delete_multiple',
      names: works.map(({ title }) => title),
      consequence: t(
        'This cannot be undone. Each creator is emailed a copy of a posted work. No copy of a draft is kept.',
      ),
      action: pathTo(member, 'delete'),
      hidden: works.map(({ id }) => ({ name: 'work_ids[]', value: id })),
      button: t('Yes, delete'),
      cancelPath: pathTo(member, 'show'),
    });
  }

  @Post('delete_multiple')
  @WhenSuspended('if banned')
  @Access('member')
  @Once()
  async delete(@OwnAccount() member: Member, @Fields() fields: URLSearchParams): Promise<Reply> {
    const works = await this.chosen(member, fields);
    return report(member, await forEach(works, t('Deleted'), (id) => this.deletion.delete(member, id)));
  }

  private async chosen(member: Member, fields: URLSearchParams): Promise<WorkTitle[]> {
    const ids = fields.getAll('work_ids[]').filter(Boolean).map(idFrom);
    const works = ids.length > MAX_WORKS ? [] : await this.listings.titlesOf(member, MAX_WORKS, 0, ids);
    if (works.length === 0)
      throw new Invalid({ works: t('Go back, and tick from 1 to {max} of your works.', { max: MAX_WORKS }) });
    return works;
  }

  private async editPage(member: Member, works: WorkTitle[], form: FormOf<typeof bulkForm>): Promise<Page> {
    const unchanged = { value: '', label: t('No change') };
    const skins = (await this.skins.choicesFor([member.id])).map(({ id, title }) => ({
      value: String(id),
      label: title,
    }));
    const view = {
      title: t('{count, plural, one {Edit # work} other {Edit # works}}', { count: works.length }),
      mainClass: 'works-edit_multiple',
      action: pathTo(member, 'update'),
      cancelPath: pathTo(member, 'show'),
      works,
      options: {
        ...optionalTagOptions(unchanged.label),
        yesOrNo: [unchanged, { value: '1', label: t('Yes') }, { value: '0', label: t('No') }],
        skins: [unchanged, { value: 'none', label: t('None') }, ...skins],
        commenting: [unchanged, ...commentingOptions()],
      },
    };
    return page('bulk/edit', { ...view, ...form.view }, form.status);
  }
}

function pathTo(member: Member, step: string): string {
  return paths.userPage(member, `works/${step}_multiple`);
}

async function forEach(works: WorkTitle[], state: string, act: (id: number) => Promise<void>): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const { id, title } of works) outcomes.push(await outcomeOf(title, () => act(id).then(() => ({ state }))));
  return outcomes;
}

function report(member: Member, outcomes: Outcome[]): Reply {
  const [count, failed] = [outcomes.length, outcomes.filter(({ problem }) => problem).length];
  if (failed === 0)
    return redirect(
      pathTo(member, 'show'),
      t('{state}: {count, plural, one {# work} other {# works}}.', { state: outcomes[0]!.state!, count }),
    );
  const title = t('{failed, number} of {count, plural, one {# work} other {# works}} could not be changed', {
    failed,
    count,
  });
  const onward = [{ label: t('Edit several works'), path: pathTo(member, 'show') }];
  return page('bulk/outcomes', { title, mainClass: 'works-update_multiple', outcomes, onward }, 422);
}
