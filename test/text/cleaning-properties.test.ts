import { load } from 'cheerio';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { asTyped, cleanHtml, plainTextOf } from '#text';

const siteUrl = 'https://archive.example';
const clean = (input) => cleanHtml(input, { siteUrl, classes: true, media: { frameHosts: ['www.youtube.com'] } });
const runs = { seed: 1813, numRuns: Number(process.env.PROPERTY_RUNS ?? 1500) };
const oneOf = (list) => fc.constantFrom(...list.split(' '));

const textTag = oneOf(
  'p div b i em strong a span font h2 pre ul li dl dd table tr td caption colgroup blockquote center details summary ' +
    'ruby rt section br hr img audio source nobr select option textarea template button form object o:p',
);
const anyTag = fc.oneof(textTag, oneOf('script style svg math iframe noscript xmp plaintext embed base meta link'));
const attribute = fc.constantFrom(
  '',
  '',
  ' style="font-style:italic"',
  ' style="font-weight:normal;font-style:normal"',
  ' style="font-weight:700;background:url(javascript:go())"',
  ' onclick="go()"',
  ' ONERROR=go()',
  ' href="javascript:go()"',
  ' href="&#106;ava&#x09;script&colon;go()"',
  ' href=" \u0001javascript:go()"',
  ' href="&#1;javascript:go()"',
  ' href=“data:text/html,go()”',
  ' src="vbscript:go()"',
  ' src="//www.youtube.com/embed/x" srcdoc="<script>go()</script>"',
  ' src=x',
  ' title="</p><img src=x onerror=go()>"',
  ' class="note" id="main"',
);
const tagOf = (name) =>
  fc.oneof(
    fc.tuple(name, attribute).map(([tag, attributes]) => `<${String(tag)}${attributes}>`),
    name.map((tag) => `</${tag}>`),
  );
const spacing = fc.constantFrom(' ', '\n', '\n\n', '\r\n\r\n\r\n', '\t', '&nbsp;', '&#13;');
const debris = fc.oneof(oneOf('< > </ <3 <!-- --> <![CDATA[ ]]> " \' & &lt; &amp; <a <p/ = \0 word'), fc.string());
const soupOf = (...pieces) => fc.array(fc.oneof(...pieces), { maxLength: 40, size: 'max' });
const markup = soupOf(tagOf(anyTag), tagOf(textTag), spacing, debris).map((pieces) => pieces.join(''));

it('changes nothing when cleaning a second time, from the HTML or from the edit box', () => {
  fc.assert(
    fc.property(markup, (input) => {
      const once = clean(input);
      expect(clean(once)).toBe(once);
      expect(clean(asTyped(once))).toBe(once);
    }),
    runs,
  );
});

it('leaves nothing that can run a script', () => {
  const forbidden =
    'script, style, svg, math, object, embed, base, meta, link, form, template, noscript, [style], [id]';
  fc.assert(
    fc.property(markup, (input) => {
      const $ = load(clean(input));
      expect($(forbidden).length).toBe(0);
      for (const { tagName, attribs } of $('body *')) {
        expect(Object.keys(attribs).filter((name) => /^(on|srcdoc)/.test(name))).toEqual([]);
        for (const address of [attribs.href, attribs.src].filter(Boolean)) {
          expect(new URL(address, siteUrl).protocol).toMatch(/^(https?|ftp|mailto):$/);
        }
        if (tagName === 'iframe')
          expect(attribs).toMatchObject({ src: 'https://www.youtube.com/embed/x', sandbox: expect.any(String) });
      }
    }),
    runs,
  );
});

it('loses none of the words, however the tags around them are arranged', () => {
  const word = fc.constantFrom('ж', '<Who goes ж?>', '>_<ж', '</3 ж');
  fc.assert(
    fc.property(soupOf(tagOf(textTag), spacing, word), (pieces) => {
      const input = pieces.join('');
      expect(plainTextOf(clean(input)).split('ж').length).toBe(input.split('ж').length);
    }),
    runs,
  );
});
