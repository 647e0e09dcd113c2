import { writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { statusOf } from '#stack';
import { shown, until } from './timing.js';

const POSTS_A_SECOND = 3;
const READS_A_SECOND = 12;
const CHECK_INTERVAL = 250;
const STEADY_FOR = 3000;

/**
 * Posts and reads on a timetable from a little before `fault` until a little after. As a load balancer would, it sends
 * each request to one of the front ends that pass their check.
 */
export async function underLoad(site, fault, { withMail = false } = {}) {
  writeFileSync(site.config.folder.path('traffic.yml'), 'safelist: 127.0.0.0/8\n');
  await site.command('traffic', 'apply');
  const member = await site.logIn();
  const first = await site.post(member);
  const frontEnds = statusOf(site.config.folder).flatMap(({ name, port }) =>
    name.startsWith('nginx') ? `http://127.0.0.1:${port}` : [],
  );
  const load = { posts: [], reads: [], addresses: [], member, frontEnds };
  let [alive, turn, newest] = [frontEnds, 0, first];
  const nextUrl = () => alive[turn++ % alive.length] ?? frontEnds[0];
  const timed = async (send) => ({
    sentAt: Date.now(),
    ...(await send().catch(() => ({ status: 'no answer' }))),
    answeredAt: Date.now(),
  });

  const check = async () => {
    const replies = await Promise.all(frontEnds.map((url) => timed(() => site.send('/alive', { url }))));
    alive = frontEnds.filter((_, index) => replies[index].status === 204);
  };
  const post = async () => {
    const reply = await timed(() => site.tryPosting({ ...member, url: nextUrl() }));
    load.posts.push({ ...reply, isGood: reply.status === 302 });
    if (reply.status === 302) newest = { title: reply.title, path: reply.headers.location };
  };
  // The work that was acknowledged last, so that a reply from a node that is behind counts as a failure.
  const read = async () => {
    const { path, title } = newest;
    const reply = await timed(() =>
      site.send(path, { url: nextUrl(), cookie: load.reads.length % 2 ? member.cookie : undefined }),
    );
    load.reads.push({ ...reply, isGood: reply.status === 200 && reply.html.includes(title) });
  };
  const signUp = () =>
    site.causeMail(nextUrl()).then(
      (address) => load.addresses.push(address),
      () => {},
    );

  const underWay = [];
  const every = (interval, act) => setInterval(() => underWay.push(act()), interval);
  const timers = [
    every(CHECK_INTERVAL, check),
    every(1000 / POSTS_A_SECOND, post),
    every(1000 / READS_A_SECOND, read),
    withMail && every(1000, signUp),
  ];
  try {
    await setTimeout(STEADY_FOR);
    await fault(load);
    await setTimeout(STEADY_FOR);
  } finally {
    for (const timer of timers) clearInterval(timer);
    await Promise.all(underWay);
  }
  return load;
}

export function longestPause(replies) {
  const times = replies.flatMap(({ isGood, answeredAt }) => (isGood ? answeredAt : [])).sort((a, b) => a - b);
  return Math.max(
    ...[...times.slice(1), Math.max(...replies.map(({ answeredAt }) => answeredAt))].map(
      (time, index) => time - times[index],
    ),
  );
}

export function failuresIn({ posts, reads }) {
  const failed = [...posts, ...reads].filter(({ isGood }) => !isGood);
  const statuses = [...new Set(failed.map(({ status }) => status))].join(', ');
  return {
    count: failed.length,
    failed,
    text: `${failed.length} of ${posts.length + reads.length} requests failed${statuses && ` (${statuses})`}`,
  };
}

export async function judgeWrites(site, { posts }, { must }) {
  const rows = await site.query("SELECT title, COUNT(*) AS copies FROM works WHERE title LIKE 'drill%' GROUP BY title");
  const copies = new Map(rows.map((row) => [row.title, row.copies]));
  const acknowledged = posts.filter(({ isGood }) => isGood);
  const lost = acknowledged.filter(({ title }) => !copies.has(title)).length;
  const doubled = posts.filter(({ title }) => copies.get(title) > 1).length;
  must(
    `of ${acknowledged.length} acknowledged posts, ${lost} are lost and ${doubled} doubled`,
    acknowledged.length > 0 && lost + doubled === 0,
  );
}

export async function judgeFollowUps(site, { posts, addresses }, { must }) {
  const took = await site.settle();
  await until(async () => (await site.query('SELECT id FROM mails WHERE doneAt IS NULL')).length === 0);
  const works = posts.filter(({ isGood }) => isGood);
  await setTimeout(1500);
  let found = 0;
  for (const work of works) found += Number(await site.finds(work));
  const mailed = addresses.filter((address) => site.mailsTo(address) === 1).length;
  must(
    `${shown(took)} later, ${found} of ${works.length} works are found, and ${mailed} of ${addresses.length} mails have gone once`,
    found === works.length && mailed === addresses.length,
  );
}
