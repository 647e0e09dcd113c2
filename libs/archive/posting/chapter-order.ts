import { Injectable } from '@nestjs/common';
import type { Member } from '#archive/users';
import { Works, rearranged } from '#archive/works';
import { chapterIdsOf, renumber } from './chapter-writes.js';

@Injectable()
export class ChapterOrder {
  constructor(private readonly works: Works) {}

  async rearrange(member: Member, workId: number, positions: Map<number, number>): Promise<void> {
    await this.works.editAs(member, workId, async (tx, work) => {
      const current = await chapterIdsOf(tx, work);
      const order = rearranged(current, positions);
      await renumber(tx, work, order);
      work.minorVersion++;
      if (order[0] !== current[0]) work.edits++;
    });
  }
}
