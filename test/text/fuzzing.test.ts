// Feeds each of our own parsers damaged copies of a good input. FUZZ_SECONDS=60 makes each search that long, from a new seed.
import { writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { load } from 'cheerio';
import { expect, it } from 'vitest';
import { MalformedQuery, TangledMarkup, cleanHtml, parseQuery } from '#text';
import { BadCss, cleanCss } from '#text/css';
import { NotAFeed, readFeed } from '#text/feeds';
import { Zip, zipOf } from '#text/zip';
import { Dice } from '../../dist/apps/cli/dice.js';
import { manuscriptsIn } from '../../dist/libs/archive/importing/reading/file-kinds.js';
import { causeOf } from '../../dist/libs/archive/importing/source.js';
import { archivedHtml, archivedParts, docxOf, epubOf, paragraph, run, styled } from '../support/documents.js';
import { mutated } from '../support/mutating.js';

const SECONDS = Number(process.env.FUZZ_SECONDS ?? 0);
const USUAL_ROUNDS = 40;

const words = (list) => [...list.split(' '), ' ', '\n', '\n\n', '\0', '\u200d', '\ufeff'];
const MARKUP = words(
  `< > </ /> " ' = & &# &#x0; &#xD800; <!-- --> <![CDATA[ ]]> <? <p> </p> <div> <b> <i> <br> <table> <td> <li> <svg> <math> <select> <template>
   <script> <style> <h1> <h2> <dt> <dd> <a <img <ruby> <details> style="font-style:italic" href="javascript:go()" onerror=go() %ff ../ __proto__ constructor`.replace(
    /\s+/g,
    ' ',
  ),
);
const CSS = words(
  `{ } ( ) [ ] ; : , " ' \\ /* */ @media @import & ~ + > * url( var(--a) !important </style> :is( :not( :has( :root \\7d fixed expression(`,
);
const PROSE = words('# ## --- *** ``` > - 1. [ ]( ) ![ [^1] * _ \\ | title: Chapter CHAPTER IV 第一章 \t \r \f');

const PAGE = `<h2>One</h2><p align="center">A <em>word</em>, <span style="font-weight:700">another</span> <3</p>\n\nLoose\ntext<ul><li><a href="/works/1">x</a></li></ul>
<table><tr><td colspan="2"><img src="https://example.org/a.png" alt="a"></td></tr></table><details><summary>s</summary>t</details><pre>a\n b</pre>`;
const SKIN = `p.a > b, .c:hover::after { color: #123; margin: 0 1.5em; content: "x"; background: url(https://example.org/a.png) } /* z */ #workskin .d { position: relative }`;
const FEEDS = [
  `<rss version="2.0"><channel><title>J</title><item><title>A &amp; B</title><link>/a</link><guid>1</guid><pubDate>Sat, 09 Mar 2024 17:05:00 GMT</pubDate><description><![CDATA[<p>x</p>]]></description></item></channel></rss>`,
  `<feed xmlns="http://www.w3.org/2005/Atom"><title>J</title><link rel="hub" href="/hub"/><entry><id>1</id><title type="html">A</title><updated>2024-03-09T17:05:00Z</updated><author><name>N</name></author><link href="/a"/><category term="t"/></entry></feed>`,
  `{"version":"https://jsonfeed.org/version/1.1","title":"J","items":[{"id":"1","url":"/a","content_html":"<p>x</p>","tags":["t"],"date_published":"2024-03-09"}]}`,
];
const MARKDOWN = `---\ntitle: Tea\ntags: [a, b]\n---\n# Chapter 1: Dusk\n\nSome *words* and [a link](https://example.org).\n\n***\n\n> Said\n\n## Chapter 2\n\n- one\n- two`;
const PLAIN = `Tea\n\nContents\nChapter 1\nChapter 2\n\nCHAPTER I\n\nIt was _late_,\nand dark.\n\n* * *\n\nChapter Two: Dawn\n\n\tMorning came.`;

const clean = (html) =>
  cleanHtml(html, { siteUrl: 'https://archive.example', classes: true, media: { frameHosts: [] } });

function refusing(Refusal, check) {
  return (input) => {
    try {
      check(input);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  };
}

/** `causeOf` throws on any error that has no message for the file's owner. */
const importing = (name) => (content) => manuscriptsIn({ name, bytes: Buffer.from(content) }).catch(causeOf);

/** Damages one file inside a ZIP, or now and then the bytes of the ZIP itself. */
function inside(makeZip) {
  return async (dice) => {
    const bytes = await makeZip();
    if (dice.chance(0.2))
      return Buffer.from(mutated(bytes.toString('latin1'), ['\0', '\xff\xff\xff\xff', 'PK'], dice), 'latin1');
    const zip = await Zip.open(bytes);
    const damaged = dice.pick(zip.names);
    const read = async (name) => (await zip.read(name)).toString();
    const files = zip.names.map(async (name) => ({
      name,
      content: name === damaged ? mutated(await read(name), MARKUP, dice) : await read(name),
    }));
    return zipOf(await Promise.all(files));
  };
}

const from = (texts, dictionary) => (dice) => mutated(dice.pick(texts), dictionary, dice);

function checkHtml(input) {
  const once = clean(input);
  expect(clean(once)).toBe(once);
  const $ = load(once);
  expect($('script, style, svg, math, [style], [onerror], [href^=javascript]').length).toBe(0);
}

function checkSkin(input) {
  const css = cleanCss(input, 'work');
  expect(css).not.toContain('</');
  expect(css.split('}\n').filter((rule) => rule && !rule.startsWith('#workskin'))).toEqual([]);
  expect(cleanCss(css, 'work')).toBe(css);
}

it.each([
  ['the HTML cleaner', from([PAGE], MARKUP), refusing(TangledMarkup, checkHtml)],
  ['the CSS cleaner', from([SKIN], CSS), refusing(BadCss, checkSkin)],
  [
    'the query grammar',
    from(
      ['(a OR "b c") -d* title:e words>100 kudos:[1 TO 5] otp:true sort:>hits A/B'],
      words('( ) " - OR NOT : > [ ] * ? \\ 9e99'),
    ),
    refusing(MalformedQuery, parseQuery),
  ],
  [
    'the feed reader',
    from(FEEDS, [...MARKUP, '{', '[', 'null', ',']),
    refusing(NotAFeed, (text) => readFeed(text, 'https://journal.example/feed')),
  ],
  ['the HTML importer', from([PAGE, archivedHtml({ title: 'Tea', series: 'Meals' })], MARKUP), importing('a.html')],
  ['the Markdown importer', from([MARKDOWN], [...PROSE, ...MARKUP]), importing('a.md')],
  ['the plain text importer', from([PLAIN], PROSE), importing('a.txt')],
  [
    'the Word importer',
    inside(() =>
      docxOf([
        styled('Title', 'Tea'),
        styled('Heading1', 'Chapter 1'),
        paragraph(run('A', '<w:i/>') + run('b', '<w:vanish/>')),
      ]),
    ),
    importing('a.docx'),
  ],
  ['the EPUB importer', inside(() => epubOf('Tea', [PAGE, ...archivedParts({ title: 'Tea' })])), importing('a.epub')],
])(
  '%s reads damaged input or refuses it in its own words',
  async (name, damage, read) => {
    const [dice, deadline] = [Dice.named(SECONDS ? String(Date.now()) : name), Date.now() + SECONDS * 1000];
    const [faults, slowest] = [new Map(), { time: 0, input: '' }];
    const saved = (input, label) => {
      const file = join(tmpdir(), `keepsake-fuzz-${name.replaceAll(' ', '-')}-${label}`);
      writeFileSync(file, input);
      return file;
    };
    let rounds = 0;
    for (; rounds < USUAL_ROUNDS || Date.now() < deadline; rounds++) {
      const [input, start] = [await damage(dice), performance.now()];
      try {
        await Promise.resolve(read(input));
      } catch (error) {
        const kind = `${error.message.slice(0, 40).replace(/'.*/s, '')} ${/^ +at .*/m.exec(error.stack)?.[0].trim()}`;
        if (!faults.has(kind)) faults.set(kind, saved(input, faults.size));
      }
      if (performance.now() - start > slowest.time) Object.assign(slowest, { time: performance.now() - start, input });
    }
    if (SECONDS)
      console.log(
        `${name}: ${rounds} inputs. The slowest took ${Math.round(slowest.time)} ms: ${saved(slowest.input, 'slowest')}`,
      );
    expect([...faults]).toEqual([]);
  },
  (SECONDS + 120) * 1000,
);

it.each(['[a, *b*]', '{ a: *b }', '\n  - *b*', '*b*'])(
  'keeps a Markdown file whose front matter has the italics %j',
  async (tags) => {
    const [{ frontMatter, chapters }] = await importing('a.md')(`---\ntitle: Tea\ntags: ${tags}\n---\nSome words.`);
    expect([frontMatter, chapters.map(({ title, blocks }) => [title, blocks])].flat(3).join()).toMatch(
      /Tea.*Some words/s,
    );
  },
);

it('drops a byte order mark from the middle of a skin', () => {
  expect(cleanCss('a { color: red }\n\ufeff.b { color: red }', 'work')).toContain('#workskin .b{');
});
