import { generate, parse, walk } from 'css-tree';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fileNameOf } from '#archive/downloads';
import { isPublicAddress } from '#platform/outbound';
import { compareTexts } from '#text/comparing';
import { BadCss, cleanCss } from '#text/css';
import { cleanPaste, cleanPlainPaste, typedPaste } from '#text/editing';

const RULES = { siteUrl: 'https://archive.example' };
const SEEDED = { seed: 5, numRuns: 400 };

describe('a work skin', () => {
  it.each([
    ['p, .a > b { color: RED }', '#workskin p,#workskin .a>b{color:RED}'],
    ['#workskin .a { -webkit-transform: rotate(5deg) }', '#workskin .a{-webkit-transform:rotate(5deg)}'],
    ['p { background: url(https://example.org/a.png) }', '#workskin p{background:url(https://example.org/a.png)}'],
  ])('%s is confined to the work', (source, css) => expect(cleanCss(source, 'work')).toBe(css));

  it.each([
    ['@font-face { font-family: a }', 'rule'],
    ['@import "https://example.org/a.css";', 'rule'],
    ['p { position: fixed }', 'for site skins'],
    ['p { position: \\66ixed }', 'value'],
    ['p { --a: red }', 'property'],
    ['p { color: var(--a) }', 'for site skins'],
    ['p { width: 1000px }', 'value'],
    ['p { background: url(https://example.org/a.svg) }', 'image'],
    ['p { cursor: url(https://example.org/a.png) }', 'image'],
    ['#workskin ~ div { color: red }', 'selector'],
    ['+ div { color: red }', 'selector'],
    ['input[value^=a] { color: red }', 'selector'],
    ['p { color: red', 'syntax'],
  ])('%s is refused', (source, fault) =>
    expect(() => cleanCss(source, 'work')).toThrow(expect.objectContaining({ fault })),
  );

  it('is refused, or has only selectors that stay inside the work', () => {
    const piece = fc.constantFrom(
      'p',
      'body',
      ':root',
      '*',
      '#workskin',
      '.a',
      ' ',
      ' ',
      ',',
      '>',
      '~',
      '+',
      '||',
      ':not(p)',
      ':has(p)',
      '&',
      '/**/',
      '\\',
      '"</style>"',
      '}',
      '{',
    );
    let accepted = 0;
    const staysInside = (pieces) => {
      try {
        const css = cleanCss(`${pieces.join('')} { color: red }`, 'work');
        accepted++;
        expect(css).not.toContain('</');
        for (const rule of parse(css).children)
          for (const selector of rule.prelude.children) {
            expect(generate(selector)).toMatch(/^#workskin(?![\w\\-])/);
            const steps = [];
            walk(selector, (node) => node.type === 'Combinator' && steps.push(node.name));
            expect([undefined, ' ', '>']).toContain(steps[0]);
          }
      } catch (error) {
        if (!(error instanceof BadCss)) throw error;
      }
    };
    fc.assert(fc.property(fc.array(piece, { minLength: 1, maxLength: 5 }), staysInside), { ...SEEDED, numRuns: 1500 });
    expect(accepted).toBeGreaterThan(200);
  });
});

describe('pasting', () => {
  const item = (level, marker, text) =>
    `<p class=MsoListParagraph style='mso-list:l0 level${level} lfo1'><![if !supportLists]><span><span style='mso-list:Ignore'>${marker}<span>&nbsp;</span></span></span><![endif]>${text}<o:p></o:p></p>`;

  it.each([
    [
      'styled italics',
      '<span style="font-style:italic">Never</span><span>, she said.</span>',
      '<p><em>Never</em>, she said.</p>',
    ],
    ['Word’s wrapped lines', '<p class=MsoNormal>One\r\n<i>two</i><o:p></o:p></p>', '<p>One <i>two</i></p>'],
    [
      'a blank line after each paragraph',
      '<p>a</p><p>&nbsp;</p><p>b</p><p>&nbsp;</p><p>c</p>',
      '<p>a</p><p>b</p><p>c</p>',
    ],
    [
      'one deliberate gap',
      '<p>a</p><p>b</p><p>&nbsp;</p><p>c</p><p>d</p>',
      '<p>a</p><p>b</p><p>&nbsp;</p><p>c</p><p>d</p>',
    ],
    [
      'Word’s line',
      "<div style='mso-element:para-border-div;border-bottom:solid'><p>a</p></div><p>b</p>",
      '<p>a</p><hr><p>b</p>',
    ],
    ['lines that are kept by style', '<span style="white-space:pre-wrap">a\nb\n\nc</span>', '<p>a<br>b</p><p>c</p>'],
    ['a picture that is not on the web', '<p>a<img src="file:///a.png"></p>', '<p>a</p>'],
    ['Google’s lists', '<ul dir="ltr"><li>a</li><ol><li>b</li></ol></ul>', '<ul><li>a<ol><li>b</li></ol></li></ul>'],
    [
      'Word’s lists',
      item(1, '1.', 'a') + item(2, '·', 'b') + item(1, '2.', 'c'),
      '<ol><li>a<ul><li>b</li></ul></li><li>c</li></ol>',
    ],
  ])('reads %s', (_case, html, clean) => expect(cleanPaste(html, RULES).replaceAll('\n', '')).toBe(clean));

  it('keeps the lines and gaps of plain text, whose brackets stay text', () => {
    expect(cleanPlainPaste('a\nb\n\n<i>\n\n\nc', RULES).replaceAll('\n', '')).toBe(
      '<p>a<br>b</p><p>&lt;i&gt;</p><p>&nbsp;</p><p>c</p>',
    );
  });

  it('puts a few words into the paragraph that is there', () => {
    const html = '<b id="docs-internal-guid-1"><span style="font-style:italic">very</span><span> big </span></b>';
    expect(typedPaste({ html, text: 'very big ' }, RULES)).toBe('<em>very</em> big ');
  });

  it('leaves HTML from a code editor as it is, and keeps tags that were typed into a document', () => {
    const html = '<p><i>a</i> &lt;b&gt;b&lt;/b&gt;</p>';
    expect(typedPaste({ html, text: 'a <b>b</b>' }, RULES)).toBeNull();
    expect(typedPaste({ html: `<b id="docs-internal-guid-1">${html}</b>`, text: 'a <b>b</b>' }, RULES)).toBe(
      '<i>a</i> <b>b</b>',
    );
  });
});

it('shows in a comparison all of each changed paragraph, on its own side', () => {
  const paragraphs = (side) =>
    fc.array(
      fc
        .array(fc.constantFrom('rain', 'fell', '<em>', '夜', ','), { minLength: 1 })
        .map((words) => `${side} ${words.join(' ')}`),
    );
  const showsBoth = (before, after) => {
    const pieces = compareTexts(before.join('\n\n'), after.join('\n\n')).flatMap((passage) => passage.pieces);
    const without = (kind) =>
      pieces
        .filter((piece) => !piece[kind])
        .map(({ value }) => value)
        .join('');
    expect([without('added'), without('removed')]).toEqual([before.join('\n\n'), after.join('\n\n')]);
  };
  fc.assert(fc.property(paragraphs('old'), paragraphs('new'), showsBoth), { ...SEEDED, numRuns: 100 });
});

it('makes of any title a short file name with no slash and no leading hyphen', () => {
  const isSensible = (title) => {
    const { name, ascii } = fileNameOf(title, 'work');
    expect([name, ascii]).toEqual([
      expect.stringMatching(/^(?![-.])[^/\\\s"]{1,40}$/u),
      expect.stringMatching(/^(?!-)[\w-]{1,40}$/),
    ]);
  };
  fc.assert(fc.property(fc.oneof(fc.string({ unit: 'binary', maxLength: 255 }), fc.string()), isSensible), SEEDED);
});

describe('the guard on outbound requests', () => {
  it.each(
    '127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fc00::1 ::ffff:127.0.0.1 64:ff9b::a00:1 2002:7f00:1:: ::7f00:1 nonsense'.split(
      ' ',
    ),
  )('refuses %s', (address) => expect(isPublicAddress(address)).toBe(false));

  it('lets through public addresses, and the private ones that the operator has allowed', () => {
    expect(
      ['8.8.8.8', '2606:4700::1', '10.0.0.9', '10.0.1.9'].map((address) => isPublicAddress(address, ['10.0.0.0/24'])),
    ).toEqual([true, true, true, false]);
  });
});
