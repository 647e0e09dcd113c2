import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import type { INestApplicationContext } from '@nestjs/common';
import { type Admin, AdminAccounts } from '#archive/admins';
import { BookmarksModule } from '#archive/bookmarks';
import { CasesModule } from '#archive/cases';
import { CommentsModule } from '#archive/comments';
import { CountsModule, WorkCounts } from '#archive/counts';
import { HistoryModule } from '#archive/history';
import { KudosModule } from '#archive/kudos';
import { NewsModule } from '#archive/news';
import { ChapterPosting, PostingFields, PostingModule, WorkPosting } from '#archive/posting';
import { SubscriptionsModule } from '#archive/subscriptions';
import { type Member, Preferences, Profiles, Registration, User, UsersModule } from '#archive/users';
import { Work } from '#archive/works';
import { WranglingModule } from '#archive/wrangling';
import type { Site } from '#platform/config';
import { Database, sql } from '#platform/database';
import { say } from '../common.js';
import { withApplication } from '../with-archive.js';
import { addCollections } from './demo-collections.js';
import { fillConsole } from './demo-console.js';
import { addFeedback } from './demo-feedback.js';
import { type DemoWork, writtenStories } from './demo-works.js';
import { wrangleDemo } from './demo-wrangling.js';
import { generatedWorks } from './generated-works.js';

const LOGINS_FILE = 'demo-logins.json';
const GENERATED_WORKS = 300;

const ACCOUNTS_TO_TRY = ['demo_author', 'demo_reader', 'demo_wrangler'];
const ADMIN_TO_TRY = 'demo_admin';
const OTHER_AUTHORS = [
  'blotting_paper',
  'candle_end',
  'foolscap',
  'inkwell',
  'marginalia',
  'sealing_wax',
  'spare_quill',
  'window_seat',
];
const BIO = 'This account was made by the demo. Nobody is behind it.';

/** Fills a site that has no accounts yet, through the verbs that the forms use. A fill that was interrupted goes on. */
export function fillDemo(site: Site, signal: AbortSignal): Promise<void> {
  return withApplication(
    site,
    [
      UsersModule,
      CountsModule,
      CommentsModule,
      KudosModule,
      HistoryModule,
      BookmarksModule,
      SubscriptionsModule,
      PostingModule,
      WranglingModule,
      NewsModule,
      CasesModule,
    ],
    async (app) => {
      const { read } = app.get(Database);
      const [logins, unfinished] = [site.folder.path(LOGINS_FILE), site.folder.path('demo-unfinished')];
      if (!(await read.exists(User))) {
        writeFileSync(
          logins,
          JSON.stringify(Object.fromEntries([...ACCOUNTS_TO_TRY, ADMIN_TO_TRY].map((name) => [name, newPassword()]))),
          {
            mode: 0o600,
          },
        );
        writeFileSync(unfinished, '');
      }
      if (!existsSync(unfinished)) return;

      say('Filling the demo…');
      const passwords = readLogins(site);
      const members = new Map<string, Member>();
      for (const username of [...ACCOUNTS_TO_TRY, ...OTHER_AUTHORS]) {
        const account = { username, email: `${username}@demo.example`, password: passwords[username] ?? newPassword() };
        const member =
          (await read.findOneBy(User, { username })) ??
          (await app.get(Registration).createActivated(account, username === 'demo_wrangler' ? ['tag_wrangler'] : []));
        await app.get(Profiles).update(member, { title: '', bio: BIO });
        await app.get(Preferences).update(member, { allowGifts: true, allowCoCreation: true });
        members.set(username, member);
      }

      const admin = await demoAdmin(app, passwords[ADMIN_TO_TRY] ?? newPassword());
      await wrangleDemo(app, admin);

      const works = [...generatedWorks(GENERATED_WORKS, OTHER_AUTHORS), ...writtenStories()];
      for (const work of works.slice(await read.count(Work))) {
        signal.throwIfAborted();
        await add(app, members.get(work.author)!, work);
      }
      await addFeedback(
        app,
        members.get('demo_reader')!,
        members.get('demo_author')!,
        OTHER_AUTHORS.map((name) => members.get(name)!),
      );
      await addCollections(
        app,
        members.get('demo_author')!,
        OTHER_AUTHORS.map((name) => members.get(name)!),
      );
      await fillConsole(app, admin);
      rmSync(unfinished);
    },
  );
}

export function describeDemoLogins(site: Site): string {
  if (!existsSync(site.folder.path(LOGINS_FILE))) return 'This site already had accounts, so the demo was not added.';
  return [
    'Demo logins:',
    ...Object.entries(readLogins(site)).map(
      ([name, password]) => `  ${name}  ${password}${name === ADMIN_TO_TRY ? '  (at /admin/login)' : ''}`,
    ),
  ].join('\n');
}

function readLogins(site: Site): Record<string, string> {
  return JSON.parse(readFileSync(site.folder.path(LOGINS_FILE), 'utf8')) as Record<string, string>;
}

async function demoAdmin(app: INestApplicationContext, password: string): Promise<Admin> {
  const find = (): Promise<number[]> =>
    sql`SELECT id FROM admins WHERE name = ${ADMIN_TO_TRY}`.ids(app.get(Database).read);
  if ((await find()).length === 0)
    await app
      .get(AdminAccounts)
      .create({ name: ADMIN_TO_TRY, email: `${ADMIN_TO_TRY}@demo.example`, password }, ['superadmin']);
  return { adminId: (await find())[0]!, name: ADMIN_TO_TRY, roles: ['superadmin'] };
}

async function add(
  app: INestApplicationContext,
  member: Member,
  { details, chapters, draft, series }: DemoWork,
): Promise<void> {
  const fields = app.get(PostingFields);
  const [first, ...rest] = chapters;
  const work = fields.work({
    ...details,
    chapterTitle: first?.title,
    content: first?.content,
    backdated: Boolean(first?.publishedOn),
    publishedOn: first?.publishedOn,
  });
  const id = await app
    .get(WorkPosting)
    .create(member, work, { post: !draft, links: series ? { seriesTitle: series } : undefined });
  for (const chapter of rest) await app.get(ChapterPosting).add(member, id, fields.chapter(chapter), { post: !draft });
  // Made up, and the same in every demo.
  const hits = Array.from({ length: 30 }, (_, daysAgo) => ({
    workId: id,
    day: new Date(Date.now() - daysAgo * 86_400_000).toISOString().slice(0, 10),
    count: 1 + ((work.title.length * 7919 + id * 104_729 + daysAgo * 31) % (2 + (id % 61) * 3)),
  }));
  await app.get(Database).transaction((tx) => app.get(WorkCounts).add(tx, 'hits', hits));
}

function newPassword(): string {
  return randomBytes(8).toString('hex');
}
