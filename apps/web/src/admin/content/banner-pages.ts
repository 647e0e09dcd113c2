import { Injectable } from '@nestjs/common';
import { type Admin, may } from '#archive/admins';
import { BANNER_PLACES, type BannerPlace, Banners, MAX_BANNER_LENGTH } from '#archive/site';
import { t, utcMinute } from '#platform/i18n';
import { safe } from '#platform/templates';
import { asTyped, plainTextOf } from '#text';
import { checkbox, text } from '../../forms/fields.js';
import { FormDefinition } from '../../forms/form.js';
import { attempt } from '../../forms/laid-out.js';
import { Page, type Reply, type Visit, isWrite, redirect } from '../../http/index.js';
import { listPage, searchIn } from '../console-lists.js';
import { askFirst, formPage } from '../console.view.js';

const PATHS: Record<BannerPlace, string> = { site: '/admin/banners', support: '/admin/notices' };

const STYLES: Record<string, () => string> = {
  default: () => t('Plain'),
  alert: () => t('Alert'),
  event: () => t('Event'),
  notice: () => t('Notice'),
  caution: () => t('Caution'),
  error: () => t('Error'),
};

const bannerForm = new FormDefinition({
  content: text('banner[content]', () => t('Text')),
  style: text('banner[banner_type]', () => t('Style')),
  active: checkbox('banner[active]', () => t('Show it, in the place of any other')),
  isMinor: checkbox('banner[minor_edit]', () =>
    t('This is a minor change: do not show it again to those who have dismissed it'),
  ),
});

/** Banners and support notices are edited alike. */
@Injectable()
export class BannerPages {
  constructor(private readonly banners: Banners) {}

  async list(visit: Visit, place: BannerPlace): Promise<Page> {
    const [path, mayAdd] = [PATHS[place], may(visit.viewer as Admin, BANNER_PLACES[place].toAdd)];
    return listPage(visit, path, {
      title: place === 'site' ? t('Banners') : t('Support notices'),
      intro: [
        place === 'site'
          ? t('One at a time stands at the top of every page.')
          : t('One at a time stands above the support form.'),
      ],
      links: mayAdd ? [{ label: t('Write one'), path: `${path}/new` }] : [],
      search: t('Text'),
      found: await this.banners.search(place, ...searchIn(visit)),
      row: ({ id, style, content, active, createdAt }) => ({
        title: STYLES[style]!(),
        marks: [active && t('Shown')],
        html: safe(content),
        hint: [utcMinute(createdAt)],
        links: [
          { label: t('Edit'), path: `${path}/${id}` },
          mayAdd && { label: t('Delete…'), path: `${path}/${id}/confirm_delete` },
        ],
      }),
      empty: t('There are none.'),
    });
  }

  /** Shows the form, or carries it out if it has been sent. */
  async form(visit: Visit, place: BannerPlace, id?: number): Promise<Reply> {
    const [admin, path, { styles }] = [visit.viewer as Admin, PATHS[place], BANNER_PLACES[place]];
    const saved = id === undefined ? null : await this.banners.find(place, id);
    const form = bannerForm.read(
      visit.fields,
      saved ? { ...saved, content: asTyped(saved.content) } : { style: styles[0], active: true },
    );
    const show = (shown: typeof form): Page =>
      formPage(admin, path, {
        title: place === 'site' ? t('A banner') : t('A support notice'),
        form: shown,
        controls: {
          content: {
            as: 'text-area',
            required: true,
            hint: t('Plain text or simple HTML, up to {max, number} characters.', { max: MAX_BANNER_LENGTH }),
          },
          style: { as: 'select-field', options: styles.map((value) => ({ value, label: STYLES[value]!() })) },
          active: { as: 'checkbox' },
          isMinor: place === 'site' && Boolean(saved?.active) && { as: 'checkbox' },
        },
        action: saved ? `${path}/${id}` : path,
        method: saved ? 'put' : undefined,
        button: t('Save'),
        cancelPath: path,
      });
    const save = async (): Promise<Reply> => {
      await this.banners.save(admin, place, form.values, id);
      return redirect(path, t('It is saved.'));
    };
    return isWrite(visit) ? attempt(form, save, show) : show(form);
  }

  /** Asks, or deletes if it has been answered. */
  async delete(visit: Visit, place: BannerPlace, id: number): Promise<Reply> {
    const [admin, path] = [visit.viewer as Admin, PATHS[place]];
    if (isWrite(visit)) {
      await this.banners.delete(admin, place, id);
      return redirect(path, t('It has been deleted.'));
    }
    return askFirst(admin, path, {
      title: t('Delete this?'),
      names: [plainTextOf((await this.banners.find(place, id)).content)],
      intro: [t('This cannot be undone. To keep it for later, edit it and stop showing it instead.')],
      action: `${path}/${id}`,
      method: 'delete',
      button: t('Yes, delete it'),
      cancelPath: path,
    });
  }
}
