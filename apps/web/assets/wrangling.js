// The keyboard for lists of tags. A key presses the control that has it as `data-key`.

import { recall, remember } from './memory.js';

const form = document.querySelector('#wrangle');
const boxes = [...form.querySelectorAll('.tag-row [type=checkbox]')];
const tickAll = form.querySelector('.tick-all input');
const useKeys = form.querySelector('#use-keys');
let place = -1;
/** The box that a key ticked on its way to a field. */
let tickedInPassing = null;

for (const hidden of form.querySelectorAll('.tick-all, .keys')) hidden.hidden = false;
tickAll.addEventListener('change', () => boxes.forEach((box) => (box.checked = tickAll.checked)));
useKeys.checked = !recall('keysOff');
useKeys.addEventListener('change', () => remember('keysOff', !useKeys.checked || null));

form.addEventListener('focusin', ({ target }) => {
  const row = target.closest('.tag-row');
  if (!row) return;
  form.elements.synonym_of.dataset.suggest = row.dataset.kind;
  place = boxes.indexOf(row.querySelector('input'));
  for (const other of form.querySelectorAll('.tag-row')) other.classList.toggle('current', other === row);
});

// After an action the list comes back, and work goes on from the same place in it.
const last = recall('wranglingPlace');
if (last?.path === form.elements.back.value && document.querySelector('.flash.notice')) moveTo(last.place);
document.addEventListener('submit', () =>
  remember('wranglingPlace', place < 0 ? null : { path: form.elements.back.value, place }),
);

document.addEventListener('keydown', (event) => {
  const { key, target } = event;
  const isTyping = target.matches('input:not([type=checkbox]), select, textarea');
  if (isTyping && key === 'Escape' && !event.defaultPrevented) leaveField(target);
  if (isTyping || !useKeys.checked || event.ctrlKey || event.metaKey || event.altKey || key.length > 1) return;
  // Holding a key down may move, but must not wrangle one tag after another.
  if (event.repeat && key !== 'j' && key !== 'k') return;
  if (press(key)) event.preventDefault();
});

function press(key) {
  if (key === 'j' || key === 'k') return moveTo(place + (key === 'j' ? 1 : -1));
  const box = boxes[place];
  if (key === 'x') {
    box?.click();
    return true;
  }

  const selector = `[data-key="${CSS.escape(key)}"]`;
  const isAnyTicked = boxes.some(({ checked }) => checked);
  const [own, shared] = [
    box?.closest('.tag-row').querySelector(selector),
    document.querySelector(`${selector}:not(.tag-row *)`),
  ];
  const control = isAnyTicked ? (shared ?? own) : (own ?? (shared?.name === 'do' ? null : shared));
  const field = control?.querySelector('input[type=text]');
  tickedInPassing = field && !isAnyTicked ? box : null;
  if (tickedInPassing) tickedInPassing.checked = true;
  if (field) field.focus();
  else control?.click();
  return Boolean(control);
}

/** Nothing is left behind for the next key to act on. */
function leaveField(field) {
  if (!form.contains(field)) return;
  if (field.type === 'text') field.value = '';
  if (tickedInPassing) tickedInPassing.checked = false;
  moveTo(place);
}

function moveTo(wanted) {
  boxes[Math.max(0, Math.min(wanted, boxes.length - 1))].focus();
  return true;
}
