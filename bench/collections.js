// Matches an exchange of 2,000 sign-ups, and reveals 2,000 gifts while a chapter is being read.

import { execFileSync } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { openApplication } from '#platform';
import { DataFolder, projectPath } from '#platform/config';
import { Database } from '#platform/database';
import { runningSite } from '#stack';
import { logIn, percentile, residentKilobytes, seconds, timed, withDataFolder, withSite } from './support.js';

const [PEOPLE, REQUESTS, OFFERS, FANDOMS, CHARACTERS_IN_A_FANDOM, CHARACTERS_IN_A_PROMPT] = [2000, 6, 10, 1000, 8, 3];
const PATH = '/collections/Large';

await withDataFolder((data) =>
  withSite(data, 'Start', async () => {
    const command = (...args) =>
      execFileSync(projectPath('bin/keepsake'), [...args, '--data', data], { stdio: ['ignore', 'pipe', 'ignore'] });
    const app = await openApplication(runningSite(new DataFolder(data)), []);
    const db = app.get(Database).read;
    try {
      const owner = await logIn(data, 'demo_author');
      const id = await fillExchange(db, owner);
      const worker = JSON.parse(command('status', '--json')).find(({ name }) => name.startsWith('worker'));
      await measureMatching(db, owner, id, worker.pid);
      command('seed', '--works', String(PEOPLE));
      await measureReveal(db, owner, await logIn(data, 'demo_reader'), id);
    } finally {
      await app.close();
    }
  }),
);

async function drained(db) {
  while ((await db.query('SELECT 1 FROM events UNION SELECT 1 FROM mails WHERE doneAt IS NULL LIMIT 1')).length > 0)
    await setTimeout(100);
}

/** Fandoms are drawn by Zipf popularity. A fandom and a character must match. */
async function fillExchange(db, owner) {
  await owner.post('/collections', {
    'collection[name]': 'Large',
    'collection[title]': 'Large',
    'collection[collection_preference_attributes][unrevealed]': '1',
  });
  const sides = ['request', 'offer'].flatMap((side) => [
    [`challenge[${side}][allowed]`, '10'],
    [`challenge[${side}][character][allowed]`, '4'],
  ]);
  await owner.post(`${PATH}/challenge`, {
    _method: 'put',
    kind: 'exchange',
    'challenge[match][character][needed]': '1',
    ...Object.fromEntries(sides),
  });
  await drained(db);
  const [{ id }] = await db.query("SELECT id FROM collections WHERE name = 'Large'");
  const insert = async (statement) => (await db.query(`${statement} RETURNING id`)).map((row) => row.id);
  const tags = (type, count) =>
    insert(
      `INSERT INTO tags (name, sortName, nameKey, type, canonical) SELECT name, name, name, '${type}', TRUE FROM (SELECT CONCAT('${type} ', seq) AS name FROM seq_1_to_${count}) named`,
    );
  const [fandoms, characters] = [
    await tags('fandom', FANDOMS),
    await tags('character', FANDOMS * CHARACTERS_IN_A_FANDOM),
  ];
  await db.query(
    `INSERT INTO users (username, email, passwordHash, activatedAt) SELECT CONCAT('entrant', seq), CONCAT('entrant', seq, '@example.com'), '', NOW() FROM seq_1_to_${PEOPLE}`,
  );
  await db.query(
    "INSERT INTO pseuds (userId, name, isDefault) SELECT id, username, TRUE FROM users WHERE username LIKE 'entrant%'",
  );
  const signUps = await insert(
    `INSERT INTO sign_ups (collectionId, userId, pseudId) SELECT ${id}, userId, id FROM pseuds WHERE name LIKE 'entrant%'`,
  );

  let state = 1;
  const random = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  for (const signUpId of signUps) {
    const [prompts, chosen] = [[], []];
    for (let place = 0; place < REQUESTS + OFFERS; place++) {
      const [promptId, fandom] = [signUpId * 100 + place, Math.floor((FANDOMS + 1) ** random()) - 1];
      const first = Math.floor(random() * CHARACTERS_IN_A_FANDOM);
      const cast = Array.from(
        { length: CHARACTERS_IN_A_PROMPT },
        (_, next) => characters[fandom * CHARACTERS_IN_A_FANDOM + ((first + next) % CHARACTERS_IN_A_FANDOM)],
      );
      prompts.push([
        promptId,
        signUpId,
        id,
        ...(place < REQUESTS ? ['request', place] : ['offer', place - REQUESTS]),
        '',
        '',
        0,
        '',
        '',
        false,
      ]);
      chosen.push(...[fandoms[fandom], ...cast].map((tagId, position) => [promptId, tagId, position, false]));
    }
    await db.query(
      'INSERT INTO prompts (id, signUpId, collectionId, side, position, title, description, cleanerVersion, url, anyTypes, anonymous) VALUES ?',
      [prompts],
    );
    await db.query('INSERT INTO prompt_tags (promptId, tagId, position, isOptional) VALUES ?', [chosen]);
  }
  return id;
}

async function measureMatching(db, owner, id, workerPid) {
  const standing = async () =>
    (await db.query('SELECT matchState, matchProgress FROM challenges WHERE collectionId = ?', [id]))[0];
  const [steps, memory] = [new Set(), []];
  const follow = async (isEnough) => {
    await owner.post(`${PATH}/matching`, {});
    for (let now = await standing(); now.matchState === 'running' && !isEnough(now); now = await standing()) {
      steps.add(now.matchProgress);
      memory.push(residentKilobytes(workerPid));
      await setTimeout(100);
    }
  };
  const took = await timed(() => follow(() => false));
  const [{ pairs, swaps }] = await db.query(
    `
    SELECT COUNT(*) AS pairs, COUNT(back.id) DIV 2 AS swaps FROM assignments a JOIN sign_ups recipient ON recipient.id = a.signUpId
      JOIN sign_ups giver ON giver.collectionId = a.collectionId AND giver.userId = a.userId
      LEFT JOIN assignments back ON back.signUpId = giver.id AND back.userId = recipient.userId WHERE a.collectionId = ?`,
    [id],
  );
  console.log(
    `Matching ${PEOPLE} sign-ups: ${seconds(took)}, ${pairs} pairs, ${swaps} swaps, ${steps.size} steps of progress`,
  );
  console.log(`The worker's largest resident memory: ${Math.round(Math.max(...memory) / 1024)} MB`);

  await follow(({ matchProgress }) => matchProgress > 0);
  await owner.post(`${PATH}/matching`, { _method: 'delete' });
  console.log(`From cancelling to the worker's being free: ${seconds(await timed(() => drained(db)))}`);
  for (const page of ['manage', 'matching?status=all', 'requests', 'signups/summary', 'signups.csv'])
    console.log(`${page}: ${Math.round(await timed(() => owner.get(`${PATH}/${page}`)))} ms`);
}

async function measureReveal(db, owner, reader, id) {
  const [read, ...gifts] = (
    await db.query(`SELECT id FROM works WHERE NOT (draft OR hidden OR deleted) ORDER BY id LIMIT ${PEOPLE + 1}`)
  ).map((row) => row.id);
  await db.query(
    "INSERT INTO collection_items (collectionId, workId, creatorStatus, collectionStatus, unrevealed, announced) SELECT ?, id, 'approved', 'approved', TRUE, TRUE FROM works WHERE id IN (?)",
    [id, gifts],
  );
  await db.query('UPDATE works SET unrevealed = TRUE WHERE id IN (?)', [gifts]);
  const people = await db.query('SELECT userId, pseudId FROM sign_ups WHERE collectionId = ?', [id]);
  await db.query('INSERT INTO gifts (workId, pseudId, userId, name, announced) VALUES ?', [
    gifts.map((workId, place) => [workId, people[place].pseudId, people[place].userId, '', false]),
  ]);
  await drained(db);

  const [chapter] = await db.query('SELECT id FROM chapters WHERE workId = ? ORDER BY position LIMIT 1', [read]);
  async function readWhile(label, work) {
    const [times, state] = [[], { isDone: false }];
    const working = timed(work).finally(() => (state.isDone = true));
    while (!state.isDone) {
      times.push(await timed(() => reader.get(`/works/${read}/chapters/${chapter.id}?view_adult=true`)));
      await setTimeout(20);
    }
    console.log(
      `${label}, for ${seconds(await working)}: a chapter's median is ${percentile(times, 50).toFixed(1)} ms and its p99 ${percentile(times, 99).toFixed(1)} ms, of ${times.length}`,
    );
  }
  await readWhile('Warming up', () => setTimeout(15_000));
  await readWhile('At rest', () => setTimeout(15_000));
  await readWhile(`Revealing and mailing ${gifts.length} gifts`, () =>
    owner.post(`${PATH}/reveals/unrevealed`, {}).then(() => drained(db)),
  );
  const [{ hidden, mails }] = await db.query(
    "SELECT (SELECT COUNT(*) FROM works WHERE unrevealed) AS hidden, (SELECT COUNT(*) FROM mails WHERE mailKey LIKE 'about-work-%-gift-%') AS mails",
  );
  console.log(`Still unrevealed: ${hidden}. Gift mails: ${mails}`);
}
