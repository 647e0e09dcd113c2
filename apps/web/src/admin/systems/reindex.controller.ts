import { Controller, Get, Post } from '@nestjs/common';
import type { Admin } from '#archive/admins';
import { Corrections, Items } from '#archive/moderation';
import { TagLookup } from '#archive/tags';
import { t } from '#platform/i18n';
import { Invalid, NotFound } from '#platform/rules';
import { text } from '../../forms/fields.js';
import { FormDefinition, type FormOf } from '../../forms/form.js';
import { attempt } from '../../forms/laid-out.js';
import { Access, CurrentViewer, Fields, Page, type Reply, redirect } from '../../http/index.js';
import { formPage } from '../console.view.js';

const PATH = '/admin/systems/reindex';

const reindexForm = new FormDefinition({
  work: text('work', () => t('A work’s address or number')),
  tag: text('tag', () => t('Or a tag’s name')),
});

@Controller(PATH)
export class ReindexController {
  constructor(
    private readonly corrections: Corrections,
    private readonly items: Items,
    private readonly tags: TagLookup,
  ) {}

  @Get()
  @Access({ admin: 'reindex a work or tag' })
  form(@CurrentViewer() admin: Admin): Page {
    return reindexPage(admin, reindexForm.with({}));
  }

  @Post()
  @Access({ admin: 'reindex a work or tag' })
  reindex(@CurrentViewer() admin: Admin, @Fields() fields: URLSearchParams): Promise<Reply> {
    const form = reindexForm.read(fields);
    const [work, tag] = [form.values.work.trim(), form.values.tag.trim()];
    const reindex = async (): Promise<Reply> => {
      const tagId =
        tag && (await this.tags.byName(admin, tag).catch(orInvalid({ tag: t('There is no tag of that name.') }))).id;
      if (work || !tagId) {
        const item = await this.items.at(/^\d+$/.test(work) ? `/works/${work}` : (this.items.pathIn(work) ?? ''));
        await this.corrections
          .reindexWork(admin, item?.kind === 'work' ? item.id : 0)
          .catch(orInvalid({ work: t('There is no such work.') }));
      }
      if (tagId) await this.corrections.reindexTag(admin, tagId);
      return redirect(PATH, t('Search is being brought up to date.'));
    };
    return attempt(form, reindex, (refused) => reindexPage(admin, refused));
  }
}

function orInvalid(problems: Record<string, string>): (error: unknown) => never {
  return (error) => {
    throw error instanceof NotFound ? new Invalid(problems) : error;
  };
}

function reindexPage(admin: Admin, form: FormOf<typeof reindexForm>): Page {
  return formPage(admin, PATH, {
    title: t('Reindex'),
    intro: [
      t(
        'For a work or tag that search gets wrong. A tag is indexed again together with its works and bookmarks, which can take minutes for a large one.',
      ),
    ],
    form,
    controls: { work: {}, tag: { suggest: 'tag', one: true } },
    action: PATH,
    button: t('Reindex'),
  });
}
