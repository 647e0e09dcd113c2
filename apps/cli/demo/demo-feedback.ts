import type { INestApplicationContext } from '@nestjs/common';
import { Bookmarks } from '#archive/bookmarks';
import { Comments, commentPosted } from '#archive/comments';
import { History } from '#archive/history';
import { Kudos } from '#archive/kudos';
import { Subscriptions } from '#archive/subscriptions';
import type { Member } from '#archive/users';
import { LISTED_FOR_MEMBERS } from '#archive/works';
import { Database, deleteInBatches, sql } from '#platform/database';

const WORKS_WITH_FEEDBACK = 24;

const EXCHANGES = [
  [
    'I missed my stop because of this, and I am not sorry.',
    'That is the best review I could ask for. I hope it was a short walk back.',
  ],
  ['<blockquote>The last line.</blockquote>I had to put the phone down and look at a wall for a while.'],
  [
    'Came for the tags, stayed for the dialogue. Is there going to be more?',
    'There is a folder called “more”. That is all I can promise.',
  ],
];
const NOTES = ['', 'For a rainy afternoon.', 'Slow to start, and worth it.'];

/** Kudos, comments and bookmarks on the newest works, and something on each of the demo reader's pages. It is safe to run again. */
export async function addFeedback(
  app: INestApplicationContext,
  reader: Member,
  author: Member,
  others: Member[],
): Promise<void> {
  const { read } = app.get(Database);
  const works = await sql`
    SELECT w.id, (SELECT MIN(userId) FROM creatorships WHERE workId = w.id) AS creatorId FROM works w
    WHERE ${LISTED_FOR_MEMBERS} ORDER BY w.revisedAt DESC LIMIT ${WORKS_WITH_FEEDBACK}`.rows<{
    id: number;
    creatorId: number;
  }>(read);

  for (const [place, { id, creatorId }] of works.entries()) {
    if (await sql`SELECT 1 FROM kudos WHERE workId = ${id} LIMIT 1`.row(read)) continue;
    const fans = [reader, ...others].filter((member) => member.id !== creatorId).slice(place % 3, 4 + (place % 5));
    for (const fan of fans) await app.get(Kudos).give(fan, id, '');

    for (const [turn, [words, answer]] of EXCHANGES.slice(place % 4).entries()) {
      const { id: parentId } = await app
        .get(Comments)
        .post(fans[turn % fans.length]!, { workId: id }, { content: words! });
      if (answer)
        await app.get(Comments).post(
          [author, ...others].find((member) => member.id === creatorId)!,
          { parentId },
          { content: answer },
        );
    }
    await app
      .get(Bookmarks)
      .create(
        fans[0]!,
        { type: 'Work', id },
        { notes: NOTES[(place % 4) % 3], tags: place % 2 ? 'Reread' : '', isRec: place % 4 === 0 },
      );
    if (place % 5 === 1) await app.get(History).markForLater(reader, id);
    if (place % 5 === 3) await app.get(History).markAsRead(reader, id);
  }
  for (const { id } of [author, others[0]!]) await app.get(Subscriptions).subscribe(reader, { type: 'User', id });
  // Nobody is behind these addresses, so the worker is given nothing to mail.
  await deleteInBatches(app.get(Database), sql`DELETE FROM events WHERE name = ${commentPosted.name}`);
}
