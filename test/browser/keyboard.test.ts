import { expect, it } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { given, site, unique } from '../support/index.js';

const newPage = useBrowser();
const MAX_TABS = 150;

/** Each of these goes to its control by Tab alone, and checks that the focus can be seen there. */
function keysOn(page) {
  async function reach(control) {
    const target = await control.first().elementHandle();
    let tabs = 0;
    while (!(await target.evaluate((node) => node === document.activeElement))) {
      expect(++tabs, String(control)).toBeLessThan(MAX_TABS);
      await page.keyboard.press('Tab');
    }
    const isMarked = await target.evaluate((node) =>
      [node, node.parentElement].some((shown) => getComputedStyle(shown).outlineStyle !== 'none'),
    );
    expect(isMarked, String(control)).toBe(true);
  }
  const on = (control, key) => reach(control).then(() => page.keyboard.press(key));
  return {
    type: (control, text) => reach(control).then(() => page.keyboard.type(text)),
    tick: (label) => on(page.getByLabel(label), 'Space'),
    press: (name) => on(page.getByRole('main').getByRole('button', { name }), 'Enter'),
    follow: (name) => on(page.getByRole('link', { name }), 'Enter'),
  };
}

it.each([
  ['on', true],
  ['off', false],
])(
  'lets a member find, read, answer, keep and post by keyboard alone, with JavaScript %s',
  async (_setting, javaScriptEnabled) => {
    const [member, work, title] = [await given.user(), await given.work({ chapters: 2 }), unique('Reply ')];
    await site.settle();
    const { page, problems } = await newPage({ javaScriptEnabled });
    const { type, tick, press, follow } = keysOn(page);
    const box = (name) => page.getByRole('textbox', { name }).or(page.getByRole('combobox', { name }));
    const sees = async (text) => {
      await page.getByText(text).first().waitFor();
      await page.waitForLoadState();
    };

    await page.goto('/users/login');
    await type(box('Username or email'), member.username);
    await type(box('Password'), `${member.password}\n`);
    await sees('You are logged in');
    await type(page.getByRole('searchbox', { name: 'Search works' }), `${work.title}\n`);
    await sees('1 Found');
    await follow(new RegExp(`^${work.title}$`));
    await sees(work.chapters[0].content);
    await follow('Next Chapter');
    await sees(work.chapters[1].content);

    await press(/kudos/i);
    await sees('Thank you for leaving kudos');
    await type(page.locator('textarea[name="comment[comment_content]"]'), 'More, please.');
    await press(/^(?:Post )?comment$/i);
    await page.locator('li.comment', { hasText: 'More, please.' }).waitFor();
    await page.goto(work.path);
    await follow(/^Bookmark$/);
    await tick('Private');
    await press('Save bookmark');
    await sees('Your bookmark has been saved');
    expect(await site.query('SELECT isPrivate FROM bookmarks WHERE userId = ?', member.id)).toEqual([
      { isPrivate: true },
    ]);

    await page.goto('/works/new');
    await type(box(/^Title/), title);
    await tick('No Archive Warnings Apply');
    await type(box(/^Fandoms/), 'Original Work');
    await type(box(/^Work text/), 'The tide went out.');
    await press(/^Post$/);
    await page.getByRole('heading', { name: title }).waitFor();
    expect(problems).toEqual([]);
  },
);
