import { recall, remember } from './memory.js';

const form = document.querySelector('[data-reading-settings]');
const { dataset } = document.documentElement;

for (const control of form.elements) {
  if (control.type === 'checkbox') control.checked = control.name in dataset;
  else control.value = dataset[control.name] ?? '';
}

form.addEventListener('change', ({ target: { name, type, checked, value } }) => {
  const chosen = (type === 'checkbox' ? checked && 'on' : value) || undefined;
  remember('reading settings', { ...recall('reading settings'), [name]: chosen });
  if (chosen) dataset[name] = chosen;
  else delete dataset[name];

  if (name === 'shelf' && !chosen) remember('shelf', null);
  if (name === 'shelf') document.dispatchEvent(new Event('shelfchange'));
  // A page's security policy cannot be taken back.
  if (name === 'noMedia') location.reload();
});
