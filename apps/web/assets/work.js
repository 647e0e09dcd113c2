// Keys between chapters, and kudos without leaving the page.
import './place.js';

const LINKS =
  document.dir === 'rtl' ? { ArrowLeft: 'next', ArrowRight: 'prev' } : { ArrowLeft: 'prev', ArrowRight: 'next' };

addEventListener('keydown', ({ key, target, altKey, ctrlKey, metaKey, shiftKey, repeat }) => {
  const isBusy =
    target.closest('input, textarea, select') || target.scrollWidth > target.clientWidth || visualViewport.scale > 1;
  if (
    !LINKS[key] ||
    altKey ||
    ctrlKey ||
    metaKey ||
    shiftKey ||
    repeat ||
    isBusy ||
    document.documentElement.dataset.noKeys
  )
    return;
  document.querySelector(`.work.navigation a[rel=${LINKS[key]}]`)?.click();
});

async function giveKudos(form) {
  const button = form.querySelector('#kudo_submit');
  button.disabled = true;
  const response = await fetch('/kudos.js', { method: 'POST', body: new URLSearchParams(new FormData(form)) });
  const { message, error_message: refusal, errors } = await response.json();
  document.querySelector('#kudos_message').textContent = message ?? refusal;
  if (!errors?.commentable) Object.assign(button, { textContent: button.dataset.given, disabled: true });
}

document.querySelector('#new_kudo')?.addEventListener('submit', (event) => {
  event.preventDefault();
  // After a failure, the plain form's answer explains it.
  giveKudos(event.target).catch(() => event.target.submit());
});
