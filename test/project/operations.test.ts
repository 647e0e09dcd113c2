import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { DataFolder, Site, projectPath, readSettings } from '#platform/config';
import { readTraffic } from '#platform/traffic';
import { problemsIn } from '#stack';
import { momentIn, placeFrom } from '#stack/backups';
import { Catalogue, nameOf } from '../../dist/libs/stack/backup/catalogue.js';
import { haproxyFiles } from '../../dist/libs/stack/front-end/haproxy.js';
import { planFor, share } from '../../dist/libs/stack/front-end/plan.js';
import { newDataFolder } from '../support/commands.js';

const NOW = Date.UTC(2027, 2, 2);
const CLUSTER = {
  site: { url: 'https://archive.example' },
  cluster: {
    host: 'one',
    hosts: { one: { address: '10.0.0.1' }, two: { address: '10.0.0.2', roles: 'front-end, web' } },
  },
  servers: {
    mariadb: 'mysql://a:b@10.0.0.5/keepsake',
    search: 'http://10.0.0.5:9200',
    searchNodes: ['10.0.0.6:9200'],
    memcached: '10.0.0.5:11211',
    redis: Object.fromEntries(['jobs', 'flags', 'limits', 'activity'].map((name) => [name, 'redis://10.0.0.5'])),
  },
};

function withSite(settings, work) {
  const data = newDataFolder(settings);
  try {
    const folder = new DataFolder(data.path);
    return work(new Site(folder, readSettings(folder), { port: 80, firstPrivatePort: 20_000 }));
  } finally {
    data.remove();
  }
}

describe('the moment to restore to', () => {
  it.each([
    '2027-03-01 14:05:00',
    '2027-03-01T14:05:00.900Z',
    ' 2027-03-01  14:05 utc ',
    '2027/3/1 14:05',
    '2027-03-01 9:05-05:00',
    '2027-03-01 15:05:00 +0100',
    'Mon, 01 Mar 2027 15:05:00 +0100',
    '595 minutes ago',
  ])('reads %j', (typed) => expect(momentIn(typed, NOW)).toBe(Date.UTC(2027, 2, 1, 14, 5)));

  it.each([
    ['01/03/2027 14:05', 'either way round'],
    ['2027-03-01', 'not a date with a time of day'],
    ['2027-02-30 10:00', 'not a date'],
    ['2027-03-01 2:05 pm', 'not a date'],
    ['2027-03-01 14:05 CET', 'not a date'],
    ['', 'not a date'],
    ['2027-03-02 00:01', 'has not come yet'],
  ])('refuses %j', (typed, cause) => expect(() => momentIn(typed, NOW)).toThrow(cause));
});

it('reads the place of a backup', () => {
  expect(['S3://bucket/folder/', 'backups'].map((typed) => placeFrom(typed, '/srv'))).toEqual([
    's3://bucket/folder',
    '/srv/backups',
  ]);
  expect(() => placeFrom('https://s3.example/bucket')).toThrow('backup.s3.endpoint');
});

describe('a backup’s parts', () => {
  /** One segment a second, with the files, bases and breaks that `steps` name. */
  function backupFrom(steps) {
    const [names, bases] = [[] as string[], [] as number[]];
    let [timeline, start, file, position] = ['', 0, 1, 0];
    ['break', ...steps].forEach((step, index) => {
      const now = (index + 1) * 1000;
      if (step === 'break') [timeline, start] = [nameOf.timeline('ours', now), 0];
      if (step === 'break' || step === 'rotate') [file, position] = [file + 1, 0];
      names.push(nameOf.segment({ timeline, start, file, position, length: 10, shippedAt: now }));
      [start, position] = [start + 10, position + 10];
      if (step !== 'break' && step !== 'base') return;
      const base = { timeline, startedAt: now - 500, finishedAt: now, file, bytes: 1 };
      names.push(nameOf.base(base), nameOf.baseData(base), nameOf.files({ timeline, sentAt: now - 400 }));
      bases.push(now);
    });
    return { names, end: (steps.length + 1) * 1000 };
  }
  const steps = fc.array(fc.constantFrom('write', 'write', 'write', 'rotate', 'base', 'break'), {
    minLength: 3,
    maxLength: 30,
  });
  const planFrom = (names, moment) => {
    const catalogue = new Catalogue(names, 'ours');
    const base = catalogue.baseFor(moment);
    return [base, catalogue.filesFor(base, moment), catalogue.logFrom(base, base.file, moment)] as const;
  };

  it('keeps all that is needed for every moment that is still promised, and nothing of another site’s', () => {
    const property = fc.property(steps, fc.nat(30), (taken, seconds) => {
      const { names, end } = backupFrom(taken);
      const theirs = names.map((name) => name.replace('ours', 'theirs'));
      const oldest = (seconds + 1) * 1000;
      const expired = new Catalogue([...names, ...theirs], 'ours').expired(oldest);
      const kept = names.filter((name) => !expired.includes(name));
      expect(kept.length + expired.length).toBe(names.length);
      for (let moment = Math.min(oldest, end); moment <= end; moment += 1000)
        expect(planFrom(kept, moment)).toEqual(planFrom(names, moment));
    });
    fc.assert(property, { seed: 8, numRuns: 200 });
    const { names, end } = backupFrom(['rotate', 'base', 'break', 'write']);
    expect(new Catalogue(names, 'ours').expired(end).sort()).toEqual(
      names.filter((name) => name.includes('ours-1000/')).sort(),
    );
  });

  it('chooses the timeline that reaches furthest, and knows of a log that has lost its base', () => {
    const { names, end } = backupFrom(['write', 'write', 'write']);
    const stray = { timeline: nameOf.timeline('ours', 1500), startedAt: 1500, finishedAt: 2000, file: 9, bytes: 1 };
    const logUntil = (shippedAt) => nameOf.segment({ ...stray, start: 0, position: 0, length: 1, shippedAt });
    const withStray = new Catalogue([...names, nameOf.base(stray), nameOf.baseData(stray), logUntil(2000)], 'ours');
    expect([Infinity, 3000].map((moment) => withStray.baseFor(moment).finishedAt)).toEqual([1000, 1000]);
    const unmarked = new Catalogue([...names, logUntil(9000)], 'ours');
    expect([Infinity, end].map((moment) => unmarked.missedBy(unmarked.baseFor(moment), moment))).toEqual([9000, null]);
  });

  it('notices any stretch of log that is missing before the last', () => {
    const property = fc.property(steps, fc.nat(), (taken, choice) => {
      const { names } = backupFrom([...taken, 'write']);
      const [, , segments] = planFrom(names, Infinity);
      const lost = nameOf.segment(segments[choice % (segments.length - 1)]);
      expect(() =>
        planFrom(
          names.filter((name) => name !== lost),
          Infinity,
        ),
      ).toThrow('The backup is damaged');
    });
    fc.assert(property, { seed: 9, numRuns: 200 });
  });
});

it.each([
  [{ shippedAt: NOW - 5000, baseAt: NOW - 86_400_000 }, []],
  [
    { shippedAt: NOW - 3_600_000, baseAt: NOW - 3_600_000, failure: 'No route.' },
    ['The backup has nothing later than 2027-03-01 23:00:00 UTC. No route.'],
  ],
  [{ shippedAt: NOW, baseAt: NOW - 2 * 86_400_000 }, ['The newest base backup is from 2027-02-28 00:00:00 UTC.']],
  [{ shippedAt: NOW, baseAt: null, failure: 'No room.' }, ['The backup has no base to restore from. No room.']],
])('judges the backup %j', (backup, messages) => {
  const readings = {
    answering: {},
    backlog: null,
    hosts: { local: { upkeep: { freeBytes: 1e12, certificates: [], backup } } },
  };
  expect(withSite({}, (site) => problemsIn(site, readings as never, NOW)).map(({ message }) => message)).toEqual(
    messages,
  );
});

describe('a cluster’s settings', () => {
  it('divides a queue among the front ends', () => {
    const property = fc.property(fc.integer({ min: 1, max: 500 }), fc.integer({ min: 1, max: 9 }), (whole, parts) => {
      const shares = Array.from({ length: parts }, (_, place) => share(whole, parts, place));
      expect([shares.reduce((sum, one) => sum + one), shares[0] - shares.at(-1)! <= 1]).toEqual([
        Math.max(whole, parts),
        true,
      ]);
    });
    fc.assert(property, { seed: 10 });

    const configuration = withSite(CLUSTER, (site) => {
      writeFileSync(site.folder.path('traffic.yml'), 'queues: { search: { minconn: 4, maxconn: 7 } }');
      return haproxyFiles(site, planFor(site, readTraffic(site.folder)))['haproxy.cfg'];
    });
    expect(configuration).toMatch(/listen queue-search\n(?: .*\n)* .*minconn 2 maxconn 4\n/);
    expect(configuration).toMatch(/listen search-queries\n(?: .*\n)* .*10.0.0.5:9200 .*\n .*10.0.0.6:9200 /);
  });

  it.each([
    [{ cluster: { ...CLUSTER.cluster, host: 'three' } }, 'cluster.host: say which host this is: one, two'],
    [
      { cluster: { host: 'one', hosts: { one: { address: '10.0.0.1', roles: ['web'] } } } },
      'no host has the role front-end',
    ],
    [
      { cluster: { host: 'one', hosts: { one: { address: '10.0.0.1' }, two: { address: '10.0.0.1' } } } },
      'the same address',
    ],
    [{ servers: { ...CLUSTER.servers, redis: {} } }, 'servers.redis.jobs: the hosts of a cluster share this'],
    [{ site: {} }, 'site.url: the hosts of a cluster share this'],
    [{ tls: { certificate: 'a.pem' } }, 'tls.key: this is needed'],
  ])('names what is wrong with %j', (change, message) => {
    expect(() => withSite({ ...CLUSTER, ...change }, () => {})).toThrow(message);
  });
});

it('has only migrations that the release before can run on', () => {
  const breaking =
    /\b(?:DROP (?:TABLE|COLUMN)|RENAME|CHANGE COLUMN|ADD UNIQUE)\b|ADD COLUMN(?:(?!DEFAULT)[^,'`])*NOT NULL(?! DEFAULT)/;
  expect(
    ['ALTER TABLE a DROP COLUMN b', 'ADD COLUMN b INT NOT NULL', 'ADD COLUMN b INT NOT NULL DEFAULT 0'].map((text) =>
      breaking.test(text),
    ),
  ).toEqual([true, true, false]);
  const all = readdirSync(projectPath('migrations')).map((file) =>
    readFileSync(projectPath('migrations', file), 'utf8'),
  );
  expect(all.filter((source) => source.includes('// Unused since') && !source.includes('INTO schema_needs'))).toEqual(
    [],
  );
  // No release that can be deployed host by host came before this one.
  const files = readdirSync(projectPath('migrations')).filter((file) => file >= '1798200010000');
  expect(
    files.filter((file) =>
      breaking.test(readFileSync(projectPath('migrations', file), 'utf8').replace(/\/\/ Unused since.*\n.*/g, '')),
    ),
  ).toEqual([]);
});
