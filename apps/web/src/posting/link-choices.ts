import { Injectable } from '@nestjs/common';
import { type Commitment, Fulfilment } from '#archive/challenges';
import { noteOn, type RelatedWork } from '#archive/citations';
import { Invitations } from '#archive/cocreators';
import { SeriesReading } from '#archive/series';
import { WorkSkins } from '#archive/skins';
import { MAX_PSEUDS, type Member, Profiles } from '#archive/users';
import { bylineOf, creatorName } from '#archive/works';
import { listFrom } from '#platform/database';
import { t } from '#platform/i18n';
import type { Option } from '../forms/fields.js';
import type { LinkedWork } from '../works/work-links.js';
import { invitedOptions } from './co-creators.form.js';

/** A list is empty where there would be nothing to choose. */
export type Choices = Record<
  'pseuds' | 'invited' | 'ownSeries' | 'inSeries' | 'cited' | 'skins' | 'assignments' | 'claims',
  Option[]
>;

/** The options in a posting form that depend on the member and the work. */
@Injectable()
export class LinkChoices {
  constructor(
    private readonly fulfilment: Fulfilment,
    private readonly invitations: Invitations,
    private readonly profiles: Profiles,
    private readonly series: SeriesReading,
    private readonly skins: WorkSkins,
  ) {}

  async forWork(member: Member, work?: LinkedWork): Promise<Choices> {
    const creatorIds = work ? bylineOf(work, 'creator').creators.map(({ userId }) => userId) : [member.id];
    const otherSeries = (await this.series.titlesOf(member)).filter(
      ({ id }) => !work?.series.some((part) => part.id === id),
    );
    const commitments = await this.fulfilment.choicesFor(member, work?.id);
    const optionsOf = (wanted: Commitment['kind']): Option[] =>
      commitments
        .filter(({ kind }) => kind === wanted)
        .map(({ id, about, collectionTitle }) => ({
          value: String(id),
          label:
            wanted === 'assignment'
              ? t('For {about}, in {collectionTitle}', { about, collectionTitle })
              : t('{about}, in {collectionTitle}', { about: about || t('A prompt'), collectionTitle }),
        }));
    return {
      assignments: optionsOf('assignment'),
      claims: optionsOf('claim'),
      pseuds: await this.pseudsOf(member),
      invited: invitedOptions(work ? await this.invitations.pendingOn({ workId: work.id }) : []),
      ownSeries: orNone(otherSeries),
      inSeries: (work?.series ?? []).map(({ id, title }) => ({
        value: String(id),
        label: t('Take it out of “{title}”', { title }),
      })),
      cited: listFrom<RelatedWork>(work?.cites).map((cited) => ({
        value: String(cited.citationId),
        label: t('Remove “{title}”', { title: noteOn(cited, false).title }),
      })),
      skins: orNone(await this.skins.choicesFor(creatorIds)),
    };
  }

  /** The work's creators, and the member's other pseuds. */
  async forChapter(member: Member, work: LinkedWork): Promise<Option[]> {
    const creators = bylineOf(work, 'creator').creators.map((creator) => ({
      value: String(creator.pseudId),
      label: creatorName(creator),
    }));
    const all = [
      ...creators,
      ...(await this.pseudsOf(member)).filter((own) => !creators.some(({ value }) => value === own.value)),
    ];
    return all.length > 1 ? all : [];
  }

  async pseudsOf(member: Member): Promise<Option[]> {
    const pseuds = await this.profiles.pseudsOf(member, MAX_PSEUDS);
    return pseuds.length > 1 ? pseuds.map(({ id, name }) => ({ value: String(id), label: name })) : [];
  }
}

function orNone(items: { id: number; title: string }[]): Option[] {
  return items.length > 0
    ? [{ value: '', label: t('None') }, ...items.map(({ id, title }) => ({ value: String(id), label: title }))]
    : [];
}
