import { Injectable } from '@nestjs/common';
import type { Member } from '#archive/users';
import { Works } from '#archive/works';
import { chapterIdsOf, renumber } from './chapter-writes.js';

@Injectable()
export class ChapterOrder {
  constructor(private readonly works: Works) {}

  /** Puts chapters at the given positions. The others keep their order and make room, so one number moves one chapter. */
  async rearrange(member: Member, workId: number, positions: Map<number, number>): Promise<void> {
    await this.works.editAs(member, workId, async (tx, work) => {
      const current = await chapterIdsOf(tx, work);
      const moved = new Set(current.filter((id, index) => (positions.get(id) ?? index + 1) !== index + 1));
      const order = current.filter((id) => !moved.has(id));
      let earliest = 0;
      for (const id of [...moved].sort((a, b) => positions.get(a)! - positions.get(b)!)) {
        earliest = Math.max(positions.get(id)!, earliest + 1);
        order.splice(earliest - 1, 0, id);
      }
      await renumber(tx, work, order);
      work.minorVersion++;
      if (order[0] !== current[0]) work.edits++;
    });
  }
}
