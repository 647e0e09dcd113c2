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
