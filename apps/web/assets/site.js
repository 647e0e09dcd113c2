// Small improvements for members. Every page works without them.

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
  const cameBack = performance.getEntriesByType('navigation')[0]?.type === 'back_forward';
  if (cameBack && history.state) for (const input of versions) input.value = history.state[input.name] ?? input.value;
  else history.replaceState(Object.fromEntries(versions.map((input) => [input.name, input.value])), '');
}
