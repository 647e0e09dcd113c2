import type { INestApplicationContext } from '@nestjs/common';
import { Challenges, type Side, SignUps, type TypedPrompt } from '#archive/challenges';
import { Collecting, Collections } from '#archive/collections';
import type { Member } from '#archive/users';
import { Database, sql } from '#platform/database';

const FANDOMS = 4;

/** An exchange that is taking sign-ups, a prompt meme and a plain collection, all run by `owner`. */
export async function addCollections(app: INestApplicationContext, owner: Member, others: Member[]): Promise<void> {
  const { read } = app.get(Database);
  if (await sql`SELECT 1 FROM collections LIMIT 1`.row(read)) return;
  const fandoms = await sql`
    SELECT t.name FROM tags t JOIN taggings tg ON tg.tagId = t.id WHERE t.type = 'fandom' AND t.canonical GROUP BY t.id ORDER BY COUNT(*) DESC, t.id LIMIT ${FANDOMS}
  `.rows<{ name: string }>(read);
  const inDays = (days: number): string =>
    `${new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10)} 18:00`;
  const prompt = (side: Side, position: number, fandom: number, description = ''): TypedPrompt => ({
    side,
    position,
    id: null,
    anyTypes: [],
    anonymous: false,
    values: { fandom: fandoms[fandom % fandoms.length]!.name, description },
  });
  const [collections, challenges, signUps] = [app.get(Collections), app.get(Challenges), app.get(SignUps)];

  const exchange = await collections.create(owner, {
    name: 'Long_Night_Exchange',
    title: 'Long Night Exchange',
    description: 'Ask for a story, and write one for someone else.',
    multifandom: true,
    unrevealed: true,
    anonymous: true,
  });
  await challenges.save(owner, exchange.id, 'exchange', {
    isOpen: true,
    'close.at': inDays(14),
    'due.at': inDays(60),
    'reveal.at': inDays(67),
    'name.at': inDays(74),
  });
  for (const [place, member] of others.entries())
    await signUps.create(member, exchange.id, {
      prompts: [
        prompt('request', 0, place, 'Anything with a happy ending.'),
        prompt('offer', 0, place + 1),
        prompt('offer', 1, place + 2),
      ],
    });

  const meme = await collections.create(owner, {
    name: 'Small_Prompts',
    title: 'Small Prompts',
    description: 'Leave an idea, or take one.',
  });
  await challenges.save(owner, meme.id, 'meme', { isOpen: true, 'close.at': inDays(365) });
  const ideas = [
    'A letter arrives ten years late.',
    'The last train has gone.',
    'Somebody else is already in the hiding place.',
  ];
  for (const [place, idea] of ideas.entries())
    await signUps.create(others[place]!, meme.id, {
      prompts: [{ ...prompt('request', 0, place, idea), anonymous: place === 1 }],
    });

  const { name } = await collections.create(owner, {
    name: 'Rainy_Day_Reading',
    title: 'Rainy Day Reading',
    description: 'For an afternoon indoors.',
    showsRandom: true,
  });
  for (const member of others) {
    for (const workId of await sql`SELECT w.id FROM creatorships cr JOIN works w ON w.id = cr.workId WHERE cr.userId = ${member.id} AND NOT w.draft LIMIT 1`.ids(
      read,
    ))
      await app.get(Collecting).addWork(member, workId, name);
  }
}
