import { newAddress } from './console.js';
import { site } from './index.js';
import { routes } from './routes.js';
import { samplerPath } from './sampler.js';

/** Files, answers for programs, redirects, and the forms behind links that only an admin is sent. */
const NOT_TOURED = new RegExp(
  [
    String.raw`\.\w+$|:file$|_csv$|^/(?:autocomplete|websub|health|api/v1|works/import/lookup)`,
    String.raw`^/(?:bookmarks|chapters/:chapterId|works/:workId(?:/chapters)?|users/activate/:token|collections/list_challenges)$`,
    String.raw`:chapterId/comments$|^/collections/:name/works/|^/skins/:skinId$|/email/confirm$|/respelling$`,
    String.raw`^/(?:admin/first|admin/password/edit|invite_requests(?:/status)?)$`,
  ].join('|'),
);

async function mailedLinks({ ids, friend }) {
  await site.guest().post('/users/password', { 'user[email]': friend.account.email });
  const { path, password: password_check } = friend.account;
  const email = newAddress();
  await friend.post(`${path}/changed_email`, { new_email: email, email_confirmation: email, password_check });
  await site.settle();
  const addresses = [friend.account, { email }, { email: ids.rescuedEmail }, { email: ids.reporterEmail }];
  const texts = (await Promise.all(addresses.map((to) => site.mailTo(to)))).flat().map(({ text }) => text);
  return [
    '/users/password/edit',
    '/users/email/confirm',
    '/unsubscribe',
    '/imported_works',
    '/support/conversation',
  ].map((start) => new RegExp(`${start}\\?[^\\s\\]]+`).exec(texts.join(' '))[0]);
}

/** Pages that show more with a query than without. */
function withQueries({ ids, fandom }) {
  const [work, word] = [`/works/${ids.workId}`, encodeURIComponent(fandom)];
  return [
    `${work}?view_full_work=true&show_comments=true`,
    `/works/${ids.otherWorkId}`,
    `/works/search?work_search[query]=${word}`,
    `/tags/${word}/works?work_search[complete]=F&exclude_work_search[rating_ids][]=13`,
    `/tags/search?tag_search[name]=${word}`,
    `/people/search?people_search[name]=${ids.username}`,
    `/bookmarks/search?bookmark_search[bookmarkable_query]=${word}`,
    `/orphans/new?work_id=${ids.workId}`,
    `/gifts?recipient=${word}`,
    '/tag_wranglings?show=freeforms',
    `/tag_sets/${ids.tagSetId}/respelling?name=${word}&spelling=${word}`,
    ...['', '/manage', '/signups', '/challenge/edit'].map((end) => `/collections/${ids.exchange}${end}`),
  ];
}

/**
 * Opens every kind of page as the sampler's author, a guest or an admin, and gives each one that is shown as
 * `{ pattern, path, who, page }`. `missed` has the routes for which nobody got a page.
 */
export async function tourOf(sampler, prepare = async (_visitor) => {}) {
  const visitors = { guest: site.guest(), author: sampler.author, admin: sampler.admin };
  for (const visitor of Object.values(visitors)) await prepare(visitor);
  const pages = routes.filter(
    ({ method, access, pattern }) => method === 'GET' && access !== 'api' && !NOT_TOURED.test(pattern),
  );
  const wanted = [
    ...pages.map((route) => ({ ...route, path: samplerPath(route, sampler) })),
    ...[...withQueries(sampler), ...(await mailedLinks(sampler))].map((path) => ({
      pattern: path.split('?')[0],
      path,
      access: 'anyone',
    })),
  ];

  const stops = [];
  for (const { pattern, path, access } of wanted) {
    const people = access.admin ? ['admin'] : ['author', 'guest'];
    for (const who of path ? people : []) {
      const page = await visitors[who].send('GET', path);
      if (page.status !== 200 || !page.headers['content-type'].includes('html')) continue;
      stops.push({ pattern, path, who, page });
      break;
    }
  }
  const missed = wanted.map(({ pattern }) => pattern).filter((name) => !stops.some(({ pattern }) => pattern === name));
  return { stops, missed, visitors };
}

const BY_PLAINNESS = routes
  .filter(({ method }) => method === 'GET')
  .map(({ pattern }) => ({ pattern, shape: new RegExp(`^${pattern.replace(/:\w+/g, '[^/]+')}/?$`) }))
  .toSorted((a, b) => a.pattern.split(':').length - b.pattern.split(':').length);

export const patternOf = (path) => BY_PLAINNESS.find(({ shape }) => shape.test(path.split('?')[0]))?.pattern;

/** Where a page's links and its forms that only ask lead, on this site. */
export function linksOn({ $, path }) {
  const targets = [...$('a[href], form[method=get][action]')].map(({ attribs }) => attribs.href ?? attribs.action);
  return targets
    .map((target) => new URL(target, site.url + path))
    .filter(({ origin }) => origin === site.url)
    .map(({ pathname, search }) => pathname + search);
}
