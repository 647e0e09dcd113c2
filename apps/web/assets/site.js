// Small improvements. Every page works without them.

import { forgetOld, recall, remember, rememberInTab, takeFromTab } from './memory.js';

if (document.querySelector('[data-suggest]')) void import('./autocomplete.js');
if (document.querySelector('#wrangle')) void import('./wrangling.js');
if (document.querySelector('[data-editor]')) void import('./editor.js');

if (document.querySelector('.work-page')) void import('./work.js');
if (document.querySelector('#shelf')) void import('./shelf.js');
if (document.querySelector('[data-reading-settings]')) void import('./reading-settings.js');

// The copy of a comment goes once the archive has said that it has it.
const sentComment = document.querySelector('#send_again, #new_user, #error') ? null : takeFromTab('sent comment');
if (sentComment && document.querySelector('.flash.notice')) remember(sentComment, null);
forgetOld('comment ', 30);
if (document.querySelector('.comment-form, [data-reply]')) void import('./comments.js');

// An answer that is half written outlasts the other buttons of its case.
for (const box of document.querySelectorAll('[data-keep-in-tab] textarea')) {
  const name = `unsent ${box.form.getAttribute('action')}`;
  box.value ||= takeFromTab(name) ?? '';
  rememberInTab(name, box.value);
  box.addEventListener('input', () => rememberInTab(name, box.value));
  box.form.addEventListener('submit', () => takeFromTab(name));
}

// A guest has no cookie, so the browser's tab remembers.
document.querySelector('[data-dismiss]')?.addEventListener('click', ({ currentTarget }) => {
  document.documentElement.dataset.bannerDismissed = '';
  sessionStorage.setItem('dismissed banner', currentTarget.dataset.dismiss);
});

for (const button of document.querySelectorAll('[data-unfold]')) {
  button.addEventListener('click', () => {
    const list = button.previousElementSibling;
    delete list.dataset.long;
    list.children[20].querySelector('a, summary').focus();
  });
}

// Other sites' media become links for a reader who has turned them off.
for (const media of document.querySelectorAll('.userstuff :is(img, video, audio, iframe)')) {
  const href = media.src || media.querySelector('source')?.src;
  if (document.documentElement.dataset.noMedia && href)
    media.replaceWith(
      Object.assign(document.createElement('a'), { href, textContent: `[${media.alt || new URL(href).host}]` }),
    );
  else if (media.dataset.poster) media.poster = media.dataset.poster;
}

// The editor's copy of a form goes once the archive has said that it is saved.
const sentForm = document.querySelector('#send_again, #new_user, [data-editor]') ? null : takeFromTab('sent form');
if (
  sentForm &&
  document.querySelector(
    ':is(.works-show, .chapters-show, .works-schedule, .site-page, .admin-console) > .flash.notice',
  )
)
  remember(sentForm, null);

// Until a member has chosen a time zone, the browser's is the likeliest.
const zones = document.querySelector('[data-guess-zone] select');
const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zones && [...zones.options].some(({ value }) => value === ownZone)) zones.value = ownZone;

// Swedish writes a time as the archive does in English: 2024-03-09 17:05.
const { lang } = document.documentElement;
const [locale, dateStyle] = /^en\b/.test(lang) ? ['sv', 'short'] : [lang, 'medium'];
for (const time of document.querySelectorAll('time[data-local]')) {
  const clock = new Date(time.dateTime).toLocaleString(locale, { dateStyle, timeStyle: 'short' });
  time.textContent = `${clock} (${ownZone.replaceAll('_', ' ')})`;
}

if (document.querySelector('progress[data-reload]')) setTimeout(() => location.reload(), 2000);

for (const box of document.querySelectorAll('[data-tick-all]')) {
  box.closest('label').hidden = false;
  box.addEventListener('change', () => {
    for (const other of box.form.elements) if (other.name === box.dataset.tickAll) other.checked = box.checked;
  });
}

const cameBack = performance.getEntriesByType('navigation')[0]?.type === 'back_forward';

// Logging out takes one click, not the confirmation page that a plain link needs.
document.querySelector('[data-log-out]')?.addEventListener('click', (event) => {
  event.preventDefault();
  const token = document.querySelector('meta[name=csrf-token]').content;
  const form = Object.assign(document.createElement('form'), { method: 'post', action: event.currentTarget.href });
  form.append(
    Object.assign(document.createElement('input'), { type: 'hidden', name: 'authenticity_token', value: token }),
  );
  document.body.append(form);
  form.submit();
});

// On Back, a browser may fetch a form afresh and fill it with what was typed before. The versions that the text was
// based on must come back too, or saving it would overwrite a newer edit unnoticed.
const versions = [...document.querySelectorAll('input[name$="[lock_version]"]')];
if (versions.length > 0) {
  if (cameBack && history.state) for (const input of versions) input.value = history.state[input.name] ?? input.value;
  else history.replaceState(Object.fromEntries(versions.map((input) => [input.name, input.value])), '');
}

// A hit is counted once a day for each work. The browser remembers, so that the archive need know nothing of the reader.
const beacon = document.querySelector('[data-hit-beacon]')?.dataset.hitBeacon;
const today = new Date().toISOString().slice(0, 10);
const hits = recall('hits');
const sent = hits?.day === today ? hits.sent : [];
if (beacon && !sent.includes(beacon)) {
  remember('hits', { day: today, sent: [...sent, beacon] });
  fetch(beacon, { method: 'POST', credentials: 'omit', keepalive: true }).catch(() => {});
} else if (hits && hits.day !== today) {
  remember('hits', null);
}

// After logging in, Back would bring up the page as it was for a guest. One that holds typed text is left alone.
const isLoggedIn = document.body.classList.contains('logged-in');
addEventListener('pageshow', ({ persisted }) => {
  if (!persisted && !cameBack) remember('loggedIn', isLoggedIn || null);
  else if (!isLoggedIn && recall('loggedIn') && !document.querySelector('#main form[method=post]')) location.reload();
});
