import { Controller, Get, Put } from '@nestjs/common';
import type { Admin } from '#archive/admins';
import { Skins } from '#archive/skins';
import { t } from '#platform/i18n';
import {
  Access,
  CurrentViewer,
  Fields,
  Id,
  type Page,
  type Reply,
  idFrom,
  redirect,
  redirectWithError,
} from '../http/index.js';
import { consolePage } from './console.view.js';

const PATH = '/admin/skins';

@Controller(PATH)
export class SkinReviewsController {
  constructor(private readonly skins: Skins) {}

  @Get()
  @Access({ admin: 'approve work skins' })
  async index(@CurrentViewer() admin: Admin): Promise<Page> {
    const skins = (await this.skins.offered()).map(({ id, title, source, edits }) => ({ id, title, source, edits }));
    return consolePage(admin, PATH, 'admin/skins', { title: t('Offered work skins'), skins });
  }

  @Put(':skinId')
  @Access({ admin: 'approve work skins' })
  async review(
    @CurrentViewer() admin: Admin,
    @Id('skinId') id: number,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const isApproved = fields.get('approved') === '1';
    if (!(await this.skins.review(admin, { id, edits: idFrom(fields.get('lock_version')) }, isApproved)))
      return redirectWithError(PATH, t('That skin has changed since you saw it, or is no longer offered.'));
    return redirect(PATH, isApproved ? t('Everyone can now use that skin.') : t('That skin stays private.'));
  }
}
