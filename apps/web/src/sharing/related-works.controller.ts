import { Controller, Get, Param, Put } from '@nestjs/common';
import { Citations, RelatedWorks, type Relationship, noteOn } from '#archive/citations';
import type { Member, Viewer } from '#archive/users';
import { t } from '#platform/i18n';
import {
  Access,
  CurrentMember,
  CurrentViewer,
  Fields,
  Id,
  type Page,
  PageNumber,
  type Reply,
  page,
  redirect,
} from '../http/index.js';
import { earlierLater } from '../listings/listing.view.js';
import { paths } from '../paths.js';
import { subjectView } from '../users/dashboard.view.js';
import { Subjects } from '../users/subjects.js';

@Controller()
export class RelatedWorksController {
  constructor(
    private readonly citations: Citations,
    private readonly related: RelatedWorks,
    private readonly subjects: Subjects,
  ) {}

  @Get('users/:username/related_works')
  @Access('anyone')
  async index(
    @CurrentViewer() viewer: Viewer,
    @Param('username') username: string,
    @PageNumber() pageNumber: number,
  ): Promise<Page> {
    const subject = await this.subjects.find(viewer, username);
    const { relationships, hasMore } = await this.related.of(viewer, subject.user.id, pageNumber);
    const itemsWhere = (isCited: boolean): object[] =>
      relationships.filter((each) => Boolean(each.isCited) === isCited).map((each) => itemOf(each, subject.isOwn));
    return page('sharing/related-works', {
      ...subjectView(viewer, subject, 'related'),
      title: t('{name}’s related works', { name: subject.name }),
      mainClass: 'related_works-index dashboard',
      groups: [
        { label: t('Works that others have translated or drawn on'), items: itemsWhere(true) },
        { label: t('Works that translate or draw on others'), items: itemsWhere(false) },
      ],
      isEmpty: relationships.length === 0,
      pager: earlierLater(pageNumber, hasMore, paths.userPage(subject.user, 'related_works')),
    });
  }

  @Put('related_works/:citationId')
  @Access('member')
  async setApproved(
    @CurrentMember() member: Member,
    @Id('citationId') id: number,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const approved = fields.get('approved') === '1';
    await this.citations.setApproved(member, id, approved);
    return redirect(
      paths.userPage(member, 'related_works'),
      approved ? t('Your work now links to that one.') : t('Your work no longer links to that one.'),
    );
  }
}

function itemOf({ id, title, isCited, approved, other }: Relationship, isOwn: boolean): object {
  const note = noteOn(other, Boolean(isCited));
  const button = {
    action: paths.citation(other.citationId),
    method: 'put',
    field: 'approved',
    value: approved ? '0' : '1',
    kind: !approved && 'primary',
    label: approved ? t('Remove the link back') : t('Approve a link back'),
    about: note.title,
  };
  return {
    title,
    path: paths.work({ id }),
    note: { ...note, lead: note.lead || t('Inspired') },
    button: isOwn && isCited ? button : null,
  };
}
