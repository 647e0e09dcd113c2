import { Injectable } from '@nestjs/common';
import { type Challenge, Challenges } from '#archive/challenges';
import { canOversee, canOwn, type ChallengeKind, type CollectionCard, CollectionReading } from '#archive/collections';
import type { Member, Viewer } from '#archive/users';
import { enforce } from '#platform/rules';

export interface Venue {
  collection: CollectionCard;
  challenge: Challenge;
}

/** Finds the collection and the challenge that a page is about. */
@Injectable()
export class ChallengePages {
  constructor(
    private readonly challenges: Challenges,
    private readonly collections: CollectionReading,
  ) {}

  async open(viewer: Viewer, name: string, kind?: ChallengeKind): Promise<Venue> {
    const collection = await this.collections.open(viewer, name);
    return { collection, challenge: await this.challenges.of(viewer, collection, kind) };
  }

  async toOversee(viewer: Viewer, name: string, kind?: ChallengeKind): Promise<Venue> {
    const venue = await this.open(viewer, name, kind);
    enforce(canOversee(viewer, venue.collection));
    return venue;
  }

  async toOwn(member: Member, name: string, kind?: ChallengeKind): Promise<Venue> {
    const venue = await this.open(member, name, kind);
    enforce(canOwn(venue.collection));
    return venue;
  }
}
