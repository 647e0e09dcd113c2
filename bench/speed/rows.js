import { SITE, timed } from '../support.js';
import { GUEST } from './archive.js';

const TRIES = 3;
const FEW_ROWS = 1000;

/**
 * How many rows MariaDB reads for each kind of page, the outliers' among them. A plan that scans shows as a number that
 * grows with `--works`. Of a few tries the first counts as cold, and the least as warm, since the worker reads rows too.
 */
export async function rows({ db }, archive) {
  const rowsRead = async () =>
    (await db.query("SHOW GLOBAL STATUS LIKE 'Handler_read%'")).reduce((sum, { Value }) => sum + Number(Value), 0);
  let small = 0;
  for (const path of await pagesOf(db, archive)) {
    for (const [who, cookie] of Object.entries({
      guest: `${GUEST.cookie}; keepsake_wrote=1`,
      member: archive.members[0].cookie,
    })) {
      const tries = [];
      while (tries.length < TRIES) {
        const before = await rowsRead();
        let status;
        const time = await timed(async () => {
          const response = await fetch(SITE + path, { headers: { cookie }, redirect: 'manual' });
          status = response.status;
          await response.arrayBuffer();
        });
        tries.push({ status, time, rows: (await rowsRead()) - before });
      }
      const [cold, least] = [tries[0], (figure) => Math.round(Math.min(...tries.map((one) => one[figure])))];
      if (cold.status < 400 && least('rows') < FEW_ROWS && cold.rows < 10 * FEW_ROWS) small++;
      else
        console.log(
          `${path}, ${who}: ${cold.status}; ${cold.rows} rows cold and ${least('rows')} warm, in ${least('time')} ms`,
        );
    }
  }
  console.log(`The other ${small} read under ${FEW_ROWS} rows warm, and under ${10 * FEW_ROWS} cold`);
}

async function pagesOf(db, { chapter, members, tags }) {
  const [longest] = await db.query(`
    SELECT workId, MAX(id) AS id FROM chapters WHERE workId = (SELECT MIN(workId) FROM chapters WHERE workId < 1000 AND position = 2500)`);
  const [{ seriesId }] = await db.query('SELECT MAX(seriesId) AS seriesId FROM series_works');
  const under = (start, ends) => ends.split(' ').map((end) => `${start}/${end}`.replace(/\/\.$/, ''));
  const ofWork = '. navigate comments kudos bookmarks share feed.atom';
  const ofUser = '. profile works works?page=50 series bookmarks collections gifts pseuds feed.atom';
  const fandom = tags.find(({ type }) => type === 'fandom');
  return [
    chapter.path,
    `${chapter.path}?show_comments=true`,
    `/works/${longest.workId}/chapters/${longest.id}`,
    ...under(`/works/${chapter.workId}`, ofWork),
    ...under(`/works/${longest.workId}`, ofWork),
    ...under('/users/seed_0', ofUser),
    ...under('/users/seed_many_pseuds', ofUser),
    ...under(`/users/${members[0].username}`, 'updates readings inbox stats subscriptions'),
    ...[tags[0], fandom].flatMap(({ path }) =>
      under(path.replace(/\/works$/, ''), '. works works?page=1000 bookmarks'),
    ),
    ...under('/collections/Rainy_Day_Reading', '. works fandoms tags people feed.atom'),
    ...under(`/series/${seriesId}`, '. feed.atom'),
    ...under('', 'works media media/Books/fandoms tags languages languages/en/works bookmarks collections news'),
    '/',
    ...under(
      '',
      'works/search?work_search[query]=night tags/search?tag_search[name]=ba* people/search?people_search[name]=seed_1 autocomplete/tag?term=ba',
    ),
    ...under(
      '/api/v1',
      `works works/${longest.workId} works/${longest.workId}/chapters users/seed_0/works users/seed_many_pseuds collections/Rainy_Day_Reading/works`,
    ),
  ];
}
