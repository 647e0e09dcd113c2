// Keeps a reader's place in a work, as a chapter and a paragraph, so that it means the same on any screen.
import { entriesOn, putOn } from './shelf.js';

const SECONDS_BETWEEN_REPORTS = 15;
/** A glance is not reading. One at another part of the work must not cost the reader their place. */
const SECONDS_TO_BEGIN = 5;
const SECONDS_TO_MOVE = 30;

const work = document.querySelector('.work-page').dataset;
const texts = [...document.querySelectorAll('#chapters [data-chapter]')];
const offer = document.querySelector('#resume');
const isGuest = document.body.classList.contains('logged-out');
const opened = Date.now();
let [reached, reported] = [null, ''];

function paragraphsOf(text) {
  const paragraphs = text.querySelectorAll('p');
  return paragraphs.length > 0 ? [...paragraphs] : [text];
}

function goToPlace() {
  const [, place, chapterId] = /^#place-(\d+)(?:-(\d+))?$/.exec(location.hash) ?? [];
  const text = chapterId ? texts.find(({ dataset }) => dataset.chapter === chapterId) : texts[0];
  if (!place || !text) return;
  const paragraphs = paragraphsOf(text);
  const paragraph = paragraphs[place] ?? paragraphs.at(-1);
  offer.hidden = true;
  paragraph.tabIndex = -1;
  paragraph.focus({ preventScroll: true });
  paragraph.scrollIntoView();
  // Or a reload would come back here, however far they had read since.
  history.replaceState(history.state, '', location.pathname + location.search);
}

function look() {
  const text = texts.find((one) => one.getBoundingClientRect().bottom > 0);
  const { top, bottom } = text?.getBoundingClientRect() ?? {};
  const isAtEnd = text === texts.at(-1) && bottom < innerHeight;
  if (!text || (top > 0 && !isAtEnd)) return;
  const place = Math.max(
    0,
    paragraphsOf(text).findIndex((paragraph) => paragraph.getBoundingClientRect().bottom > 24),
  );
  reached = {
    chapter_id: text.dataset.chapter,
    place,
    at_end: Number(isAtEnd && 'ends' in work) || (reached?.at_end ?? 0),
  };
}

function report() {
  look();
  const fields = new URLSearchParams(reached ?? {});
  const seconds = (Date.now() - opened) / 1000;
  if (!reached || fields.toString() === reported || seconds < (offer.hidden ? SECONDS_TO_BEGIN : SECONDS_TO_MOVE))
    return;
  reported = fields.toString();
  if (isGuest) {
    const path = `/works/${work.id}/chapters/${reached.chapter_id}#place-${reached.place}`;
    return putOn('places', work.id, reached.at_end ? null : { title: work.title, path });
  }
  fields.set('authenticity_token', document.querySelector('meta[name=csrf-token]').content);
  if (work.placePath) navigator.sendBeacon(work.placePath, fields);
}

function offerGuestsPlace() {
  const kept = entriesOn('places').find(({ workId }) => workId === work.id);
  const isGoingOn = document.referrer.startsWith(`${location.origin}/works/${work.id}/`);
  if (!kept || isGoingOn) return;
  offer.querySelector('a').href = kept.path;
  offer.hidden = false;
}

function offerReadLater(button) {
  const isListed = () => entriesOn('later').some(({ workId }) => workId === work.id);
  const show = () => (button.ariaPressed = isListed());
  button.addEventListener('click', () => {
    putOn('later', work.id, isListed() ? null : { title: work.title, path: `/works/${work.id}` });
    show();
  });
  document.addEventListener('shelfchange', show);
  show();
}

if (isGuest) offerGuestsPlace();
for (const button of document.querySelectorAll('[data-read-later]')) offerReadLater(button);
goToPlace();
addEventListener('hashchange', goToPlace);

let looking;
addEventListener('scroll', () => (looking ??= setTimeout(() => ((looking = null), look()), 200)), { passive: true });
setInterval(() => document.hidden || report(), SECONDS_BETWEEN_REPORTS * 1000);
document.addEventListener('visibilitychange', () => document.hidden && report());
addEventListener('pagehide', report);
