import { load } from 'cheerio';
import { parseFragment } from 'parse5';
import { describe, expect, it } from 'vitest';
import { MAX_NESTING, TangledMarkup, cleanHtml, countWords, plainTextOf } from '#text';
import betterCases from './cases/better-than-ao3.json';
import htmlCases from './cases/chapter-html.json';
import wordCases from './cases/word-counts.json';

const siteUrl = 'https://archive.example';
const clean = (input) => cleanHtml(input, { siteUrl, classes: true, media: { frameHosts: ['www.youtube.com'] } });

const ADDED_FOR_SAFETY = new Set(['rel', 'sandbox', 'loading', 'referrerpolicy']);
const BLOCK = /^(p|h\d|div|blockquote|center|details|summary|[oud]l|li|d[dt]|table|tbody|tr|hr|pre|audio|iframe)$/;

/** The parsed tree without what the cases leave open: attribute order, space between blocks, childless paragraphs. */
function shapeOf(nodes) {
  const isBlock = (node) => BLOCK.test(node?.tagName ?? '');
  return nodes.flatMap((node, index) => {
    if (node.nodeName === '#text') {
      const betweenBlocks = /^[ \n]*$/.test(node.value) && (isBlock(nodes[index - 1]) || isBlock(nodes[index + 1]));
      return betweenBlocks ? [] : [node.value];
    }
    if (node.tagName === 'p' && node.childNodes.length === 0) return [];
    const attributes = node.attrs.filter(({ name }) => !ADDED_FOR_SAFETY.has(name)).map((a) => [a.name, a.value]);
    return [{ tag: node.tagName, attributes: Object.fromEntries(attributes), children: shapeOf(node.childNodes) }];
  });
}

describe('chapter HTML', () => {
  it.each(htmlCases)('$name', ({ input, html }) => {
    expect(shapeOf(parseFragment(clean(input)).childNodes)).toEqual(shapeOf(parseFragment(html).childNodes));
  });
});

describe('pasted and mistyped markup', () => {
  it.each(betterCases)('$name', ({ input, text, em, strong }) => {
    const html = clean(input);
    const $ = load(html);
    const phrases = (selector) => [...$(selector)].map((node) => $(node).text().trim());

    expect(plainTextOf(html)).toBe(text.replace(/\s+/g, ' '));
    expect(phrases('i, em')).toEqual(em);
    expect(phrases('b, strong')).toEqual(strong);
  });

  it.each([
    [
      '<span style="font-style:italic">Never</span><span>, she said.</span>',
      '<p><span><em>Never</em></span><span>, she said.</span></p>',
    ],
    ['<em>a\n\nb</em> <3', '<p><em>a</em></p>\n<p><em>b</em> &lt;3</p>'],
    ['<I am here> <a dragon speaks>', '<p>&lt;I am here&gt; &lt;a dragon speaks&gt;</p>'],
    ['<sarcasm>Lovely.</sarcasm>', '<p>&lt;sarcasm&gt;Lovely.&lt;/sarcasm&gt;</p>'],
    ['Her <style> was plain.', '<p>Her &lt;style&gt; was plain.</p>'],
    ['Look <!-- over there', '<p>Look &lt;!-- over there</p>'],
    ['<textarea>kept</textarea><script>lost()</script>', '<p>kept</p>'],
    ['می\u200cروم 👩\u200d🚀', '<p>می\u200cروم 👩\u200d🚀</p>'],
    ['<pre>\n\nfirst line is blank</pre>', '<pre>\n\nfirst line is blank</pre>'],
    ['<i>See:<ul><li>one</li></ul></i>', '<p><i>See:</i></p>\n<ul><li><i>one</i></li></ul>'],
    ['<a href=" JaVa\tScript:go()">link</a>', '<p><a rel="nofollow">link</a></p>'],
    ['<iframe src="https://www.youtube.com.elsewhere.example/x"></iframe>text', '<p>text</p>'],
  ])('cleans %j', (input, html) => {
    expect(clean(input)).toBe(html);
  });

  it.each([
    '<video src="https://example.com/a.mp4"/>',
    '<audio src="https://example.com/a.mp3">',
    '<audio>\n<source src="https://example.com/a.mp3">',
    '<iframe src="https://www.youtube.com/embed/a">',
    '<a name="top"/>',
    '<a name="top">',
  ])('does not let an unclosed %s swallow the story', (opener) => {
    const $ = load(
      clean(`${opener}One.\n\nTwo.\n\n<iframe src="https://www.youtube.com/embed/b"></iframe><a href="/x"></a>`),
    );
    expect([...$('body > p')].map((p) => $(p).text()).filter(Boolean)).toEqual(['One.', 'Two.']);
    expect($('audio > source').length).toBe(opener.includes('<source') ? 1 : 0);
  });

  it('makes a relative image address absolute', () => {
    expect(clean('<img src="/a.png">')).toContain('src="https://archive.example/a.png"');
  });

  it('keeps classes and media only where the rules allow them', () => {
    const input = '<p class="note">Hi</p><audio src="https://example.com/a.mp3">No player</audio>';
    expect(cleanHtml(input, { siteUrl })).toBe('<p>Hi</p>\n<p>No player</p>');
  });
});

describe('limits', () => {
  it('accepts nesting up to the limit, and refuses more', () => {
    expect(plainTextOf(clean(`${'<div>'.repeat(MAX_NESTING - 1)}deep`))).toBe('deep');
    expect(() => clean(`${'<div>'.repeat(MAX_NESTING + 1)}deep`)).toThrow(TangledMarkup);
  });

  it('keeps as text a tag that never ends, however much space follows it', () => {
    expect(plainTextOf(clean(`<b${' '.repeat(1_000_000)}!`))).toBe('<b !');
  });

  it('refuses open tags that would be repeated out of all proportion', () => {
    expect(() => clean(`<b title="${'x'.repeat(20_000)}">${'a\n\n'.repeat(20_000)}`)).toThrow(TangledMarkup);
  });
});

describe('word count', () => {
  it.each(wordCases)('$name', ({ input, words }) => {
    expect(countWords(clean(input))).toBe(words);
  });

  it.each([
    ["don't well-known 안녕하세요", 3],
    ['yes--no yes—no 3.14 un<b>real</b>', 8],
    ['* * *', 0],
    ['می\u200cروم', 1],
  ])('counts %j as %i', (input, words) => {
    expect(countWords(clean(input))).toBe(words);
  });
});
