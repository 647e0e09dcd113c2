// Commenting while reading: quoting, replying in place, and a copy of whatever is half written.
import { recall, remember, rememberInTab } from './memory.js';

const MAX_QUOTE_LENGTH = 2000;

function keepDraftOf(form) {
  const [name, box] = [`comment ${form.dataset.draft}`, form.querySelector('textarea')];
  const save = () => remember(name, box.value.trim() ? { text: box.value, savedAt: Date.now() } : null);
  let isSent = false;
  const kept = recall(name)?.text;
  // A form that has come back refused holds the newer text.
  if (document.querySelector('#error')) save();
  else if (kept && kept !== box.value) {
    box.value = kept;
    box.before(
      Object.assign(document.createElement('p'), { className: 'hint restored', textContent: form.dataset.restored }),
    );
  }
  box.addEventListener('input', save);
  // On Back, the box would show a comment that has since been posted.
  box.autocomplete = 'off';
  addEventListener('pageshow', ({ persisted }) => persisted && isSent && !recall(name) && form.reset());
  form.addEventListener('submit', () => {
    isSent = recall(name) !== null;
    rememberInTab('sent comment', name);
  });
}

async function replyInPlace(link, isAskedFor = true) {
  const comment = link.closest('.comment');
  if (!comment.querySelector('.comment-form')) {
    const reply = await fetch(link.href).then(
      (response) => response.text(),
      () => '',
    );
    const form = new DOMParser().parseFromString(reply, 'text/html').querySelector('.comment-form');
    if (!form) return isAskedFor ? location.assign(link.href) : undefined;
    for (const attribute of ['id', 'for', 'aria-describedby'])
      for (const node of form.querySelectorAll(`[${attribute}]`))
        node.setAttribute(attribute, `${comment.id}_${node.getAttribute(attribute)}`);
    form.querySelector('[data-cancel]').addEventListener('click', (event) => {
      event.preventDefault();
      form.remove();
      link.focus();
    });
    comment.append(form);
    keepDraftOf(form);
  }
  return comment.querySelector('textarea');
}

function offerQuoting(dock) {
  const box = dock.querySelector('textarea');
  const button = Object.assign(document.createElement('button'), {
    className: 'primary quote',
    textContent: dock.dataset.quote,
    hidden: true,
  });
  const undock = () => dock.classList.remove('docked');
  let selected = '';
  dock.before(button);

  document.addEventListener('selectionchange', () => {
    const selection = getSelection();
    const isInText =
      selection.rangeCount > 0 &&
      document.querySelector('#workskin').contains(selection.getRangeAt(0).commonAncestorContainer);
    selected = isInText ? selection.toString().trim().slice(0, MAX_QUOTE_LENGTH) : '';
    button.hidden = !selected;
  });
  // Or pressing it would end the selection first.
  button.addEventListener('pointerdown', (event) => event.preventDefault());
  button.addEventListener('click', () => {
    const quotation = Object.assign(document.createElement('blockquote'), { textContent: selected });
    box.value = `${box.value.trimEnd()}\n\n${quotation.outerHTML}\n\n`.trimStart();
    box.dispatchEvent(new Event('input'));
    dock.classList.add('docked');
    getSelection().removeAllRanges();
    box.focus({ preventScroll: true });
    box.scrollTop = box.scrollHeight;
  });
  dock.querySelector('.undock').addEventListener('click', undock);
  dock.addEventListener('keydown', ({ key }) => key === 'Escape' && undock());
}

for (const form of document.querySelectorAll('.comment-form')) keepDraftOf(form);
for (const dock of document.querySelectorAll('[data-quote]')) offerQuoting(dock);
for (const link of document.querySelectorAll('[data-reply]')) {
  link.addEventListener('click', (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    void replyInPlace(link).then((box) => box?.focus());
  });
  if (recall(`comment ${link.dataset.reply}`)) void replyInPlace(link, false);
}
