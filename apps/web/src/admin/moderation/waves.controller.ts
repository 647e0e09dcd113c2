import { Controller, Get, Post } from '@nestjs/common';
import type { Admin } from '#archive/admins';
import { COMMENTS_READ, MAX_WAVE, SpamWaves } from '#archive/comments';
import { DAYS_KEPT } from '#archive/retention';
import { t, utcMinute } from '#platform/i18n';
import { text } from '../../forms/fields.js';
import { FormDefinition } from '../../forms/form.js';
import { attempt } from '../../forms/laid-out.js';
import {
  Access,
  CurrentViewer,
  CurrentVisit,
  Fields,
  Id,
  Once,
  Page,
  PageNumber,
  type Reply,
  type Visit,
  idFrom,
  redirect,
} from '../../http/index.js';
import { earlierLater } from '../../listings/listing.view.js';
import { withParameter } from '../../paths.js';
import { consolePage } from '../console.view.js';
import { type Link, type Row, rowsView } from '../../lists/rows.view.js';
import { commentRow } from './comment-rows.js';

const PATH = '/admin/spam/waves';

const waveForm = new FormDefinition({
  text: text('text', () => t('Text that they contain')),
  sender: text('sender', () => t('Username, guest’s email address or network address')),
  days: text('days', () => t('Days back')),
  spared: text('spared'),
});

@Controller(PATH)
export class WavesController {
  constructor(private readonly waves: SpamWaves) {}

  @Get()
  @Access({ admin: 'mark spam' })
  index(
    @CurrentViewer() admin: Admin,
    @CurrentVisit() { query, url }: Visit,
    @PageNumber() pageNumber: number,
  ): Promise<Reply> {
    const form = waveForm.read(query, { days: '7' });
    const show = async (shown: typeof form, selection?: object): Promise<Page> => {
      const waves = await this.waves.recent(selection ? 1 : pageNumber);
      const view = {
        title: t('Spam waves'),
        ...shown.view,
        selection,
        read: COMMENTS_READ,
        waves: rowsView(waves.items.map(waveRow)),
        moreWaves: !selection && earlierLater(pageNumber, waves.hasMore, url),
      };
      return consolePage(admin, PATH, 'admin/moderation/waves', view, shown.status);
    };
    if (!query.has('text') && !query.has('sender')) return show(form);
    const preview = async (): Promise<Page> => {
      const { items, hasMore, size, until } = await this.waves.preview(admin, form.values, pageNumber);
      const hidden = Object.entries({ ...form.values, until }).map(([name, value]) => ({ name, value }));
      const spare = (id: number): Link => ({
        label: t('Leave out'),
        path: withParameter(url, 'spared', `${form.values.spared} ${id}`.trim()),
      });
      const rows = rowsView(items.map((comment) => ({ ...commentRow(comment), links: [spare(comment.id)] })));
      const more = earlierLater(pageNumber, hasMore, url);
      return show(form, { size, isCut: size === MAX_WAVE, days: DAYS_KEPT.spamComments, hidden, rows, more });
    };
    return attempt(form, preview, (refused) => show(refused));
  }

  @Post()
  @Access({ admin: 'mark spam' })
  @Once()
  async remove(@CurrentViewer() admin: Admin, @Fields() fields: URLSearchParams): Promise<Reply> {
    const until = fields.has('until') ? Math.min(idFrom(fields.get('until')), Date.now()) : Date.now();
    const count = await this.waves.remove(admin, waveForm.read(fields, { days: '7' }).values, until);
    return redirect(PATH, t('{count, plural, one {# comment has} other {# comments have}} been removed.', { count }));
  }

  @Post(':waveId/restoration')
  @Access({ admin: 'mark spam' })
  @Once()
  async restore(@CurrentViewer() admin: Admin, @Id('waveId') id: number): Promise<Reply> {
    const count = await this.waves.restore(admin, id);
    return redirect(PATH, t('{count, plural, one {# comment is} other {# comments are}} back.', { count }));
  }
}

function waveRow({
  id,
  description,
  size,
  admin,
  restoredAt,
  createdAt,
}: Awaited<ReturnType<SpamWaves['recent']>>['items'][number]): Row {
  return {
    title: description,
    marks: [restoredAt && t('Restored')],
    hint: [t('{size, plural, one {# comment} other {# comments}}', { size }), admin, utcMinute(createdAt)],
    buttons: [!restoredAt && { label: t('Restore'), action: `${PATH}/${id}/restoration` }],
  };
}
