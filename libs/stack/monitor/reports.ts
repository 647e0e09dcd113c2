/** One request, as nginx reports it. The fields are those of `log_format report` in nginx.conf.hbs. */
export interface RequestReport {
  address: string;
  agent: string;
  /** The number of requests that it stands for. */
  weight: number;
  status: number;
  seconds: number;
  urlClass: string;
  /** nginx's word for it, in lower case, or null if the page cache was not asked. */
  cache: string | null;
  refusal: string | null;
  /** Null unless the application answered. */
  usage: { sql: number; search: number; fragmentsAsked: number; fragmentsFound: number } | null;
}

const MAX_AGENT_LENGTH = 200;
const FIELD_COUNT = 10;
const FROM_THE_CACHE = ['HIT', 'REVALIDATED', 'STALE', 'UPDATING'];

export function parseReport(message: string): RequestReport | null {
  const fields = message
    .slice(message.indexOf(': ') + 2)
    .split('\t')
    .map((field) => (field === '-' ? '' : field));
  const [address = '', status, seconds, urlClass, cache = '', errorPage, refusal, usage, agent = '', weight] = fields;
  if (fields.length !== FIELD_COUNT || !/^\d{3} [\d.]+$/.test(`${status} ${seconds}`)) return null;

  // A cached page comes with the headers of the request that rendered it.
  const counts = /^(\d+) (\d+) (\d+) (\d+)$/.exec(FROM_THE_CACHE.includes(cache) ? '' : (usage ?? ''));
  const [, sql = 0, search = 0, fragmentsAsked = 0, fragmentsFound = 0] = counts?.map(Number) ?? [];
  return {
    address,
    // nginx has escaped all but printable ASCII, so it is safe to show in a terminal.
    agent: agent.slice(0, MAX_AGENT_LENGTH),
    weight: Math.min(Number(weight), 100),
    status: Number(status),
    seconds: Number(seconds),
    urlClass: urlClass || 'unreadable',
    cache: cache.toLowerCase() || null,
    // An error page that follows the application's own 503 has the less exact reason.
    refusal: Number(status) >= 400 ? refusal || (errorPage === 'not-found' ? null : errorPage) || null : null,
    usage: counts && { sql, search, fragmentsAsked, fragmentsFound },
  };
}
