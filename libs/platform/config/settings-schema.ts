import { z } from 'zod';
import { duration, wholeNumber, yesOrNo } from './values.js';

export const REDIS_NAMES = ['jobs', 'flags', 'limits', 'activity'] as const;
export type RedisName = (typeof REDIS_NAMES)[number];

export const HOST_ROLES = ['front-end', 'web', 'worker'] as const;
export type HostRole = (typeof HOST_ROLES)[number];

const FRAME_HOSTS = [
  'www.youtube.com',
  'youtube.com',
  'www.youtube-nocookie.com',
  'player.vimeo.com',
  'player.bilibili.com',
  'w.soundcloud.com',
  'open.spotify.com',
  'archive.org',
  'audio.com',
];

const listOf = <Item extends string>(item: z.ZodType<Item>): z.ZodType<Item[]> =>
  z.preprocess((value) => (typeof value === 'string' ? value.split(/[\s,]+/).filter(Boolean) : value), z.array(item));
const url = (protocol: RegExp, example: string): z.ZodURL =>
  z.url({ protocol, hostname: /./, error: `expected an address such as ${example}` });
const hostAndPort = z.string().regex(/^[\w.-]+:\d{1,5}$/, 'expected a host and a port, such as 10.0.0.5:11211');
const size = z
  .string('expected a size such as 512m or 4g')
  .toLowerCase()
  .regex(/^\d+[mg]$/, 'expected a size such as 512m or 4g');
const section = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodPrefault<z.ZodObject<Shape, z.core.$strict>> =>
  z.strictObject(shape, 'expected settings under it, indented').prefault({} as never);

const programOptions = listOf(z.string().startsWith('-', 'expected an option that begins with a hyphen')).default([]);
const listenAddress = z
  .union([z.ipv4(), z.ipv6()], 'expected an IP address, such as 127.0.0.1 or 0.0.0.0')
  .default('127.0.0.1');
const redisUrl = url(/^rediss?$/, 'redis://:password@host:6379').optional();
// TypeORM would drop options such as `?ssl=` without a word, and misread an IPv6 address.
const databaseUrl = url(/^(mysql|mariadb)$/, 'mysql://user:password@host:3306/keepsake')
  .regex(/^[^?]*$/, 'expected no ? in the address: it takes no options, and in a password it is written %3F')
  .refine((address) => !/%(?![\da-f]{2})/i.test(address), 'expected a % in the password to be written %25')
  .refine((address) => !/(?:@|\/\/)\[[^@]*$/.test(address), 'expected a host’s name or an IPv4 address')
  .optional();
const siteUrl = url(/^https?$/, 'https://archive.example').transform((address) => new URL(address).origin);

const NOT_A_HOST_NAME = 'expected a name of letters, digits, dots and hyphens';
const hostName = z.coerce.string().regex(/^[\w.-]{1,64}$/, NOT_A_HOST_NAME);
const clusterHost = z.strictObject(
  {
    address: z.ipv4('expected the host’s IPv4 address on the private network, such as 10.0.0.5'),
    roles: listOf(z.enum(HOST_ROLES, `expected any of: ${HOST_ROLES.join(', ')}`)).default([...HOST_ROLES]),
    privatePorts: wholeNumber(1024, 65_400).default(20_000),
  },
  'expected its address under it, indented',
);

/** Every setting in keepsake.yml, with its default. docs/settings.md explains them. */
export const settingsSchema = z.strictObject({
  site: section({
    name: z.coerce.string().trim().min(1).max(60).default('Keepsake'),
    url: siteUrl.optional(),
    language: z
      .string()
      .regex(/^[a-z]{2,3}(-[A-Z][a-z]{3})?(-[A-Z]{2})?$/, 'expected a language code such as en or pt-BR')
      .default('en'),
    frameHosts: listOf(z.hostname().toLowerCase()).default(FRAME_HOSTS),
    refreshInterval: duration.prefault('500ms'),
  }),
  listen: section({
    host: listenAddress,
    port: wholeNumber(1, 65_535).default(3000),
    trustedProxies: listOf(
      z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()], 'expected an address or a range, such as 10.0.0.0/8'),
    ).default([]),
    privatePorts: wholeNumber(1024, 65_400).optional(),
  }),
  tls: section({
    certificate: z.string().optional(),
    key: z.string().optional(),
    redirectPort: wholeNumber(1, 65_535).optional(),
    challenges: z.string().optional(),
  }),
  cluster: section({
    host: hostName.optional(),
    hosts: z.record(hostName, clusterHost, 'expected named hosts under it, indented').optional(),
    drainTime: duration.prefault('5s'),
  }),
  servers: section({
    mariadb: databaseUrl,
    galera: listOf(hostAndPort).optional(),
    search: url(/^https?$/, 'http://host:9200').optional(),
    searchNodes: listOf(hostAndPort).optional(),
    sentinels: listOf(hostAndPort).optional(),
    memcached: listOf(hostAndPort).optional(),
    redis: section({ jobs: redisUrl, flags: redisUrl, limits: redisUrl, activity: redisUrl }),
    haproxy: hostAndPort.optional(),
    nginx: siteUrl.optional(),
  }),
  database: section({
    memory: size.default('128m'),
    statementTimeout: duration.prefault('10s'),
    downAfter: duration.prefault('2s'),
    failoverWait: duration.prefault('20s'),
    logSize: size.default('2g'),
    onlineChangeFrom: wholeNumber(0, 1_000_000_000).default(10_000),
  }),
  search: section({
    memory: size.default('512m'),
    javaOptions: programOptions,
    indexPrefix: z
      .string()
      .regex(/^[a-z][a-z0-9-]*$/, 'expected lower-case letters, digits and hyphens')
      .default('keepsake'),
    shards: wholeNumber(1, 100).default(1),
    refreshInterval: duration.prefault('1s'),
    checkInterval: duration.prefault('5s'),
    downAfter: duration.prefault('1.2s'),
    figuresInterval: duration.prefault('15m'),
    facetsWait: duration.prefault('500ms'),
    facetsFreshFor: duration.prefault('50s'),
    facetsCachedFrom: wholeNumber(0, 1_000_000_000).default(500),
  }),
  cache: section({ memory: size.default('64m'), timeout: duration.prefault('200ms') }),
  pageCache: section({
    size: size.default('256m'),
    freshFor: duration.prefault('10s'),
    keepFor: duration.prefault('1h'),
    wait: duration.prefault('300ms'),
  }),
  counts: section({ interval: duration.prefault('10s'), totalsInterval: duration.prefault('1m') }),
  metrics: section({ host: listenAddress, port: wholeNumber(1024, 65_535).optional() }),
  events: section({
    pollInterval: duration.prefault('200ms'),
    firstRetry: duration.prefault('5s'),
    jobLostAfter: duration.prefault('15s'),
  }),
  mail: section({
    smtp: url(/^smtps?$/, 'smtps://user:password@host:465').optional(),
    from: z.email('expected an email address').optional(),
    connections: wholeNumber(1, 100).default(5),
    timeout: duration.prefault('2m'),
    dkim: section({
      key: z.string().optional(),
      selector: z.hostname().default('keepsake'),
      domain: z.hostname().optional(),
    }),
    subscriptionsInterval: duration.prefault('1h'),
    digestsInterval: duration.prefault('1d'),
  }),
  accounts: section({
    passwordMemoryKib: wholeNumber(8, 1_048_576).default(19_456),
    passwordPasses: wholeNumber(1, 20).default(2),
    loginFailuresPerName: wholeNumber(1, 1_000_000).default(10),
    loginFailuresPerAddress: wholeNumber(1, 1_000_000).default(100),
    loginFailureWindow: duration.prefault('15m'),
  }),
  history: section({ interval: duration.prefault('5s') }),
  posting: section({ scheduleInterval: duration.prefault('10s') }),
  node: section({ options: programOptions }),
  workshop: section({
    threads: wholeNumber(1, 64).default(2),
    memory: size.default('1g'),
    timeout: duration.prefault('80s'),
  }),
  downloads: section({
    cacheSize: size.default('2g'),
    wait: duration.prefault('25s'),
    timeout: duration.prefault('10m'),
    typst: z.string().optional(),
    calibre: z.string().optional(),
  }),
  outbound: section({
    timeout: duration.prefault('60s'),
    allow: listOf(z.union([z.cidrv4(), z.cidrv6()], 'expected a range, such as 10.0.0.0/8')).default([]),
  }),
  feeds: section({
    pollInterval: duration.prefault('1s'),
    timeout: duration.prefault('20s'),
    rings: listOf(z.string())
      .pipe(z.array(duration).min(1, 'expected at least one length of time'))
      .transform((periods) => periods.toSorted((a, b) => a - b))
      .prefault(['5m', '15m', '1h', '4h', '1d']),
    hostGap: duration.prefault('1s'),
    fetchesAtOnce: wholeNumber(1, 1000).default(50),
    perMember: wholeNumber(1, 10_000).default(200),
  }),
  hub: section({
    timeout: duration.prefault('10s'),
    gap: duration.prefault('3s'),
    firstRetry: duration.prefault('10s'),
    perSubscriber: wholeNumber(1, 10_000_000).default(10_000),
  }),
  disk: section({
    reserve: size.default('64m'),
    low: size.default('2g'),
    logSize: size.default('10m'),
    folders: listOf(z.string().startsWith('/', 'expected a whole path')).default([]),
  }),
  backup: section({
    to: z.string().optional(),
    every: duration.prefault('1d'),
    interval: duration.prefault('5s'),
    keepFor: duration.prefault('30d'),
    mariadb: databaseUrl,
    s3: section({
      endpoint: url(/^https?$/, 'https://s3.example').optional(),
      region: z.string().default('us-east-1'),
      accessKey: z.coerce.string().optional(),
      secretKey: z.coerce.string().optional(),
    }),
  }),
  alerts: section({
    mail: listOf(z.email('expected an email address')).default([]),
    webhook: url(/^https?$/, 'https://chat.example/hooks/secret').optional(),
    interval: duration.prefault('30s'),
    repeat: duration.prefault('6h'),
    stuckAfter: duration.prefault('30m'),
    certificates: listOf(z.string()).default([]),
  }),
  diagnostics: section({ costHeader: yesOrNo.default(false) }),
});
