// Sends searches for a while, on a timetable or from a number of clients, and tells its parent how they were answered.
import { Agent, get } from 'node:http';
import { setPriority } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { atRate } from './timing.js';

const { url, seconds, perSecond, connections, pause = 0 } = JSON.parse(process.argv[2]);
const WORDS = ['the', 'and', 'of', 'a', 'fluff', 'angst', 'in', 'to'];
/** Each address has its own rate limit, and there are enough that the queue is what refuses. */
const ADDRESSES = 700;
const agents = Array.from(
  { length: ADDRESSES },
  (_, index) =>
    new Agent({ keepAlive: true, localAddress: `127.${(process.pid % 250) + 1}.${index >> 7}.${(index & 127) + 1}` }),
);
const tally = { served: 0, refused: 0, other: 0 };
let sent = 0;

// A real flood is sent from other machines, and takes no processor time from the reader's own program.
setPriority(10);

if (perSecond) await atRate(perSecond, seconds, search);
else await Promise.all(Array.from({ length: connections }, keepSearching));
process.send(tally, () => process.exit());

async function keepSearching() {
  await setTimeout(Math.random() * pause);
  for (const end = Date.now() + seconds * 1000; Date.now() < end;)
    if ((await search()) !== 'served') await setTimeout(pause);
}

function search() {
  const address = `${url}/works/search?work_search%5Bquery%5D=${WORDS[++sent % WORDS.length]}`;
  return new Promise((resolve) => {
    const count = (outcome) => resolve((tally[outcome]++, outcome));
    get(address, { agent: agents[sent % ADDRESSES], headers: { 'accept-encoding': 'gzip' } }, (response) =>
      response.resume().on('end', () => count({ 200: 'served', 503: 'refused' }[response.statusCode] ?? 'other')),
    ).on('error', () => count('other'));
  });
}
