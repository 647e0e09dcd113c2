import { Controller, Delete, Get, Post } from '@nestjs/common';
import { Blocklists } from '#archive/blocklists';
import { tagLabel, namesIn } from '#archive/tags';
import type { Member } from '#archive/users';
import { languageName, t } from '#platform/i18n';
import { Invalid } from '#platform/rules';
import { text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { readingLinks } from '../history/history.view.js';
import {
  Access,
  CurrentVisit,
  OwnAccount,
  Page,
  PageNumber,
  Redirect,
  Reply,
  type Visit,
  WhenSuspended,
  backTo,
  idFrom,
  page,
} from '../http/index.js';
import { pagerFor } from '../listings/listing.view.js';
import { localPath, paths } from '../paths.js';
import { languageMenu } from '../search/criteria.view.js';

const blocklistForm = new FormDefinition({
  tags: text('tag_names', () => t('Tags to block')),
  language: text('language_id', () => t('A language to block')),
  workId: text('work_id'),
});

@Controller('users/:username/blocklist')
@WhenSuspended('allowed')
export class BlocklistController {
  constructor(private readonly blocklists: Blocklists) {}

  @Get()
  @Access('member')
  index(@OwnAccount() member: Member, @PageNumber() pageNumber: number): Promise<Page> {
    return this.show(member, blocklistForm.with({}), pageNumber);
  }

  @Post()
  @Access('member')
  async add(@OwnAccount() member: Member, @CurrentVisit() visit: Visit): Promise<Reply> {
    const form = blocklistForm.read(visit.fields);
    const { tags, language, workId } = form.values;
    const path = paths.userPage(member, 'blocklist');
    const blocked = (name: string): Redirect => {
      const back = localPath(visit.fields.get('return_to'));
      const text = t('“{name}” is on your blocklist, and is left out of every list.', { name });
      return new Redirect(back ?? path, {
        kind: 'notice',
        text,
        link: back ? { label: t('Undo it there'), path } : undefined,
      });
    };
    if (workId) return blocked(await this.blocklists.addWork(member, idFrom(workId)));

    try {
      if (visit.fields.has('language_id'))
        return blocked(languageName(await this.blocklists.addLanguage(member, language)));
      const unknown = await this.blocklists.addTags(member, tags);
      const known = namesIn(tags).filter((name) => !unknown.includes(name));
      if (unknown.length === 0)
        return blocked(known.length > 3 ? `${known.slice(0, 3).join(', ')}…` : known.join(', '));
      const problem = new Invalid({ tags: t('No tag has the names that are left in this box.') });
      return await this.show(member, form.changing({ tags: unknown.join(', ') }).refusedBy(problem), 1, known.length);
    } catch (error) {
      return this.show(member, form.refusedBy(error), 1);
    }
  }

  @Delete()
  @Access('member')
  async remove(@OwnAccount() member: Member, @CurrentVisit() visit: Visit): Promise<Reply> {
    await this.blocklists.remove(member, visit.fields.getAll('entry_id').map(idFrom));
    return backTo(visit, paths.userPage(member, 'blocklist'), t('It has left your blocklist.'));
  }

  private async show(
    member: Member,
    form: FormOf<typeof blocklistForm>,
    pageNumber: number,
    justBlocked = 0,
  ): Promise<Page> {
    const action = paths.userPage(member, 'blocklist');
    const works = await this.blocklists.worksOf(member, pageNumber);
    const view = {
      ...form.view,
      title: t('Blocklist'),
      mainClass: 'blocklist-show dashboard',
      dashboard: readingLinks(member, 'blocklist'),
      action,
      justBlocked,
      mutedPath: paths.userPage(member, 'muted/users'),
      tags: (await this.blocklists.tagsOf(member)).map(({ id, name, canonicalName }) => ({
        id,
        name: tagLabel({ name }),
        path: paths.tag({ name }),
        canonicalName,
      })),
      languages: (await this.blocklists.languagesOf(member)).map(({ id, language }) => ({
        id,
        name: languageName(language),
      })),
      languageOptions: languageMenu([]).options.with(0, { value: '', label: '' }),
      works: works.items.map(({ id, workId, title }) => ({
        id,
        name: title ?? t('A work that cannot be shown just now'),
        path: title && paths.work({ id: workId }),
      })),
      pager: pagerFor(works, action),
    };
    return page('sifting/blocklist', view, form.status);
  }
}
