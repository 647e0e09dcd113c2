import type { INestApplicationContext } from '@nestjs/common';
import type { Admin } from '#archive/admins';
import { Reports } from '#archive/cases';
import { NewsWriting } from '#archive/news';
import { Faq } from '#archive/site';
import { LISTED_FOR_MEMBERS } from '#archive/works';
import { Database, deleteInBatches, sql } from '#platform/database';

const NEWS = {
  title: 'Welcome to the demo',
  content:
    'Every account, work and comment here is made up, so try anything.\n\nLog in as the demo’s admin to see the volunteers’ console. Two cases are waiting there.',
  language: 'en',
  tags: 'Announcements',
  commenting: 'enable_all',
  commentsModerated: false,
};

const QUESTIONS = {
  'Do I need an account to read?':
    'No. An account lets you post, bookmark and follow, and opens works that are for members only.',
  'Can I read offline?': 'Yes. Each work has a Download menu, with EPUB, PDF and HTML.',
};

/** Something on the news page, in the FAQ and in the case queue. It is safe to run again. */
export async function fillConsole(app: INestApplicationContext, admin: Admin): Promise<void> {
  const [db, faq, reports] = [app.get(Database), app.get(Faq), app.get(Reports)];
  if (await sql`SELECT 1 FROM news_posts`.row(db.read)) return;
  await app.get(NewsWriting).save(admin, NEWS, { publish: true });

  const place = { position: '', anchor: '' };
  await faq.save(admin, { categoryId: null }, { title: 'Reading', content: '', ...place });
  const [category] = await faq.outline('en');
  for (const [title, content] of Object.entries(QUESTIONS))
    await faq.save(admin, { categoryId: category!.id }, { title, content, ...place });

  const [workId] = await sql`SELECT w.id FROM works w WHERE ${LISTED_FOR_MEMBERS} ORDER BY w.id LIMIT 1`.ids(db.read);
  const sender = { email: 'visitor@demo.example', language: 'en' };
  await reports.reportAbuse(null, {
    ...sender,
    url: `/works/${workId}`,
    summary: 'Wrong fandom',
    text: 'None of the characters in this work are from the fandom that it is tagged with.',
  });
  await reports.askForSupport(null, {
    ...sender,
    browser: '',
    page: '',
    skin: '',
    version: '',
    summary: 'Larger text',
    text: 'How can I make the text of a chapter larger?',
  });
  // Nobody is behind that address.
  await deleteInBatches(db, sql`DELETE FROM mails`);
}
