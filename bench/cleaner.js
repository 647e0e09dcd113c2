// Times the cleaner on ordinary and on hostile text at two sizes. Four times the text should take four times as long.
import { cleanHtml, countWords } from '#text';

const RULES = { siteUrl: 'https://archive.example', classes: true, media: { frameHosts: [] } };
const SIZES = [125_000, 500_000];

/** A beginning, and the piece that is repeated after it. */
const SHAPES = {
  prose: ['', 'It is a <em>truth</em> universally acknowledged, that a single man must be in want of a wife.\n\n'],
  'pasted spans': ['', '<p dir="ltr"><span style="font-size:11pt;font-style:italic">Too easy, he thought.</span></p>'],
  'unfinished tags': ['', `<a x='<a y="' `],
  'one endless tag': ['<b', ' '],
  'unclosed players': ['', '<audio>a few words of fallback'],
  'unclosed comments': ['', '<!--'],
  'text astray in a table': ['<table>', 'word<br>'],
  'nested to the limit': ['<div>'.repeat(250), '<p>word word'],
  'nested past the limit': ['', '<div>'],
};

function millisecondsFor(text) {
  const start = performance.now();
  try {
    countWords(cleanHtml(text, RULES));
    return Math.round(performance.now() - start);
  } catch {
    return `refused in ${Math.round(performance.now() - start)}`;
  }
}

const timings = Object.entries(SHAPES).map(([shape, [beginning, piece]]) => {
  const texts = SIZES.map((size) => `${beginning}${piece.repeat(size / piece.length)}!`);
  millisecondsFor(texts[0]);
  return [shape, Object.fromEntries(texts.map((text, index) => [`ms for ${SIZES[index]}`, millisecondsFor(text)]))];
});
console.table(Object.fromEntries(timings));
