import { load } from 'cheerio';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MAX_ENTRIES, NotAFeed, feedLinksIn, keywordPattern, readFeed, searchableWords, writeAtom } from '#text/feeds';

const HOME = 'https://journal.example/a/feed';
const SEEDED = { seed: 10, numRuns: 200 };
const inRss = (items) => `<rss version="2.0"><channel><title>T</title>${items}</channel></rss>`;
const entryOf = (item) => readFeed(inRss(`<item>${item}</item>`), HOME).entries[0];

describe('reading a feed', () => {
  it.each([
    [
      'RSS',
      `<?xml version="1.0"?><rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:a="http://www.w3.org/2005/Atom"><channel>
        <title>Ann &amp; Bea</title><a:link rel="hub" href="/hub"/><a:link rel="self" href="feed"/>
        <item><guid isPermaLink="false">one</guid><title>R&amp;D &lt;3</title><link>/1</link><dc:creator>Ann</dc:creator>
        <pubDate>Sat, 09 Mar 2024 13:00:00 +0100</pubDate><description>&lt;p&gt;First&lt;/p&gt;&lt;p&gt;part&lt;/p&gt;</description></item></channel></rss>`,
    ],
    [
      'RDF',
      `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:atom="http://www.w3.org/2005/Atom">
        <channel><title>Ann &amp; Bea</title><atom:link rel="hub" href="/hub"/><atom:link rel="self" href="feed"/></channel>
        <item rdf:about="one"><title>R&amp;D &lt;3</title><link>/1</link><dc:creator>Ann</dc:creator><dc:date>2024-03-09T12:00Z</dc:date>
        <description><![CDATA[First<br>part]]></description></item></rdf:RDF>`,
    ],
    [
      'Atom',
      `\uFEFF\r\n<feed xmlns="http://www.w3.org/2005/Atom"><title>Ann &amp; Bea</title><link rel="hub" href="/hub"/><link rel="self" href="feed"/>
        <author><name>Ann</name></author><entry xml:base="/"><id>one</id><title type="html">R&amp;amp;D &amp;lt;3</title><link rel="edit" href="x"/><link href="1"/>
        <updated>2024-03-09T07:00:00-05:00</updated><content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>First</p><p>part</p></div></content></entry></feed>`,
    ],
    [
      'JSON Feed',
      JSON.stringify({
        version: 'https://jsonfeed.org/version/1.1',
        title: 'Ann & Bea',
        feed_url: HOME,
        hubs: [
          { type: 'rssCloud', url: '/other' },
          { type: 'WebSub', url: '/hub' },
        ],
        items: [
          {
            id: 'one',
            title: 'R&D <3',
            url: '/1',
            authors: [{ name: 'Ann' }],
            date_published: '2024-03-09T12:00:00Z',
            content_html: '<p>First<p>part',
          },
        ],
      }),
    ],
  ])('gives the same result for %s', (_format, text) => {
    expect(readFeed(text, HOME)).toEqual({
      title: 'Ann & Bea',
      selfUrl: HOME,
      hubUrl: 'https://journal.example/hub',
      entries: [
        {
          identity: 'one',
          title: 'R&D <3',
          author: 'Ann',
          excerpt: 'First part',
          url: 'https://journal.example/1',
          publishedAt: new Date('2024-03-09T12:00Z'),
          words: ' r d 3 ann first part ',
        },
      ],
    });
  });

  it.each([
    '2024-03-09 12:00:00',
    '2024-03-09T12:00:00',
    '2024-03-09 13:00:00 +0100',
    '9 Mar 2024 12:00 GMT',
    'Saturday, 09 March 2024 07:00:00 EST',
    'Sat, 09 Mar 24 12:00:00 Z',
    'Mon, 09 Mar 2024 12:00:00 WET',
    'March 9, 2024 12:00',
  ])('reads the date %s', (date) =>
    expect(entryOf(`<title>A</title><pubDate>${date}</pubDate>`).publishedAt).toEqual(new Date('2024-03-09T12:00Z')),
  );

  it.each(['', 'soon', '0000-00-00 00:00:00', 'Thu, 01 Jan 1970 00:00:00 GMT'])('takes %j for no date', (date) =>
    expect(entryOf(`<title>A</title><pubDate>${date}</pubDate>`).publishedAt).toBeNull(),
  );

  it('keeps no markup, script or unsafe link', () => {
    const description =
      '<![CDATA[<style>p{}</style><script>alert(1)</script><img src="x" onerror="y">Plain &lt;b&gt;]]>';
    expect(
      entryOf(
        `<title><![CDATA[<i>A</i>]]></title><link>javascript:alert(1)</link><description>${description}</description>`,
      ),
    ).toMatchObject({
      title: 'A',
      excerpt: 'Plain <b>',
      url: null,
    });
  });

  it('expands no entity that a feed declares', () => {
    const doctype = '<!DOCTYPE rss [<!ENTITY a "secret"><!ENTITY b "&a;&a;">]>';
    expect(readFeed(doctype + inRss('<item><title>&b;</title></item>'), HOME).entries[0].title).toBe('&b;');
  });

  it('knows an entry with no id by its link and title, or else by its words, and lists it once', () => {
    const items = [
      '<link>/1</link>',
      '<link>/1</link>',
      '<link>/1</link><title>A</title>',
      '<title>A</title>',
      '<title>B</title>',
    ].map((item) => `<item>${item}</item>`);
    expect(readFeed(inRss(items.join('')), HOME).entries.map(({ identity }) => identity)).toEqual([
      'https://journal.example/1  ',
      'https://journal.example/1 A',
      ' A ',
      ' B ',
    ]);
  });

  it('keeps the newest of a feed that lists its oldest first, and cuts long text between words', () => {
    const item = (day) =>
      `<item><guid>${day}</guid><title>${'😀'.repeat(300)}</title><description>${'word '.repeat(200)}</description><pubDate>${new Date(1e12 + day * 864e5).toUTCString()}</pubDate></item>`;
    const { entries } = readFeed(inRss(Array.from({ length: 400 }, (_, day) => item(day)).join('')), HOME);
    expect([entries.length, entries[0].identity, entries[0].title]).toEqual([
      MAX_ENTRIES,
      '399',
      `${'😀'.repeat(254)}…`,
    ]);
    expect(entries[0].excerpt).toMatch(/^(?:word ){90,}word…$/);
  });

  it('reads a damaged feed as far as it can, or says that it is none', () => {
    const whole = inRss(
      '<item><title>A &amp; B</title><link>/1</link><pubDate>9 Mar 2024</pubDate><category>c</category></item>',
    );
    fc.assert(
      fc.property(fc.nat(whole.length), fc.nat(20), fc.string(), (start, length, noise) => {
        let outcome;
        try {
          outcome = readFeed(whole.slice(0, start) + noise + whole.slice(start + length), HOME).entries.every(
            ({ url }) => url === null || url.startsWith('http'),
          );
        } catch (error) {
          outcome = error instanceof NotAFeed;
        }
        expect(outcome).toBe(true);
      }),
      SEEDED,
    );
  });
});

it('finds the feeds that a page names', () => {
  const page = `<BASE href="/b/"><link rel=stylesheet type="text/xml" href=x><link rel="alternate" type="application/json" href="api">
    <LINK REL="Alternate" TYPE="application/RSS+xml" HREF="rss?a=1&amp;b=2"><link rel="alternate" type="application/atom+xml" href="file:///x">`;
  expect(feedLinksIn(page, HOME)).toEqual(['https://journal.example/b/rss?a=1&b=2', 'https://journal.example/b/api']);
});

describe('a keyword', () => {
  const finds = (keyword, text) => new RegExp(keywordPattern([keyword])).test(searchableWords(text));
  it.each([
    ['ann', 'Ann’s tale', true],
    ['ann', 'The annual fair', false],
    ['EMILE', 'Émile', true],
    ['Ann/Bea', 'ann / bea, again', true],
    ['slow burn', 'burn slow', false],
    ['甜文', '这是甜文吧', true],
    ['❤️', 'I❤you', true],
    ['a.*', 'abc', false],
  ])('%s in %s is found: %s', (keyword, text, expected) => expect(finds(keyword, text)).toBe(expected));

  it('is found in any text that holds it, and is never read as a pattern', () => {
    fc.assert(
      fc.property(fc.string({ unit: 'grapheme' }), fc.string(), (keyword, around) => {
        expect(keywordPattern([keyword])).not.toMatch(/[\\^$.|?*+()[\]{}]/);
        expect(finds(keyword, `${around} ${keyword} ${around}`)).toBe(true);
      }),
      SEEDED,
    );
  });
});

it('writes any text as well-formed Atom that reads back the same', () => {
  const awkward = fc
    .array(
      fc.constantFrom(
        'a',
        '<b>',
        ']]>',
        '<![CDATA[',
        '&',
        '&amp;',
        '"',
        "'",
        '😀',
        '\uFFFF',
        '\u0001',
        '--',
        'true',
        '1',
      ),
      { minLength: 1 },
    )
    .map((parts) => `x${parts.join('')}`);
  fc.assert(
    fc.property(awkward, (text) => {
      const [moment, kept] = [new Date(1e12), text.replace(/[\uFFFF\p{Cc}]/gu, '')];
      const entry = {
        id: HOME,
        url: `${HOME}?a&b`,
        title: text,
        authors: [{ name: text }],
        published: moment,
        updated: moment,
        summaryHtml: '<p>A</p>',
        tags: [text],
      };
      const $ = load(writeAtom({ id: HOME, title: text, pageUrl: HOME, entries: [entry] }, moment), { xml: true });
      expect([
        $('feed > title').text(),
        load($('entry title').text()).text(),
        $('name').text(),
        $('category').attr('term'),
      ]).toEqual(Array(4).fill(kept));
    }),
    SEEDED,
  );
});

it('finds a video’s description, an episode’s file, and the page among several links', () => {
  const [video] = readFeed(
    `<feed xmlns="http://www.w3.org/2005/Atom" xmlns:media="http://search.yahoo.com/mrss/"><title>T</title><entry><id>1</id>
    <link type="application/json" href="/1.json"/><link type="text/html" href="/1"/><media:group><media:description>A vid.</media:description></media:group></entry></feed>`,
    HOME,
  ).entries;
  expect(video).toMatchObject({ excerpt: 'A vid.', url: 'https://journal.example/1' });
  expect(entryOf('<title>Podfic</title><enclosure url="/1.mp3" length="1" type="audio/mpeg"/>').url).toBe(
    'https://journal.example/1.mp3',
  );
});

it('takes a bare < as text, keeps a folded spoiler out, and describes a picture', () => {
  const description = '<![CDATA[1 < 2 <details><summary>Warnings</summary>He dies</details><img alt="A ferry">]]>';
  expect(entryOf(`<title>I <3 you</title><description>${description}</description>`)).toMatchObject({
    title: 'I <3 you',
    excerpt: '1 < 2 A ferry',
  });
});

it('tries a page’s feed of comments last', () => {
  const links = ['/comments/feed', '/posts'].map(
    (href) => `<link rel="alternate" type="application/rss+xml" href="${href}">`,
  );
  expect(feedLinksIn(links.join(''), HOME)[0]).toBe('https://journal.example/posts');
});
