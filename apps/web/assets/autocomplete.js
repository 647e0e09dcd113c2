// Makes each field with `data-suggest` a combobox. Whatever is typed is accepted, suggested or not.

const PAUSE = 120;
const SEPARATOR = /[,，、]/;

class Combobox {
  names = [];
  active = -1;

  constructor(input) {
    this.input = input;
    this.list = Object.assign(document.createElement('ul'), {
      id: `${input.id}_suggestions`,
      className: 'suggestions',
      role: 'listbox',
      ariaLabel: input.dataset.label,
    });
    const anchor = Object.assign(document.createElement('div'), { className: 'suggestions-anchor' });
    anchor.append(this.list);
    input.after(anchor);
    Object.assign(input, { role: 'combobox', ariaAutoComplete: 'list' });
    input.setAttribute('aria-controls', this.list.id);
    this.show([]);

    input.addEventListener('input', () => this.askSoon());
    input.addEventListener('keydown', (event) => this.press(event));
    // The browser's own suggestions are off only during typing, since on Back it does not refill a field that has them off.
    input.addEventListener('focus', () => (input.autocomplete = 'off'));
    input.addEventListener('blur', () => {
      input.removeAttribute('autocomplete');
      this.close();
    });
    // The field keeps the focus, and a phone its keyboard.
    this.list.addEventListener('mousedown', (event) => event.preventDefault());
    this.list.addEventListener('click', ({ target }) => target.role === 'option' && this.choose(target.textContent));
  }

  /** The name that the caret is in, and the text on either side of it. */
  get parts() {
    const { value, selectionStart, dataset } = this.input;
    if ('one' in dataset) return { before: '', term: value, after: '' };
    const start = selectionStart - value.slice(0, selectionStart).split(SEPARATOR).at(-1).length;
    const end = selectionStart + value.slice(selectionStart).split(SEPARATOR)[0].length;
    return { before: value.slice(0, start), term: value.slice(start, end), after: value.slice(end + 1) };
  }

  askSoon() {
    this.cancel();
    this.highlight(-1);
    this.timer = setTimeout(() => void this.ask().catch(({ name }) => name === 'AbortError' || this.show([])), PAUSE);
  }

  async ask() {
    const { before, term, after } = this.parts;
    if (!term.trim()) return this.show([]);
    const { suggest, within, type } = this.input.dataset;
    const query = new URLSearchParams({
      term: term.trim(),
      ...(within && { fandom: document.getElementById(within).value }),
      ...(type && { type }),
    });
    this.request = new AbortController();
    const response = await fetch(`/autocomplete/${suggest}?${query}`, { signal: this.request.signal });
    const entered = `${before},${after}`.split(SEPARATOR).map((name) => name.trim().toLowerCase());
    const names = response.ok ? (await response.json()).map(({ name }) => name) : [];
    this.show(names.filter((name) => !entered.includes(name.toLowerCase())));
  }

  show(names) {
    this.names = names;
    const option = (name, place) =>
      Object.assign(document.createElement('li'), {
        id: `${this.list.id}_${place}`,
        role: 'option',
        dir: 'auto',
        textContent: name,
      });
    this.list.replaceChildren(...names.map(option));
    this.list.hidden = names.length === 0;
    this.input.ariaExpanded = String(names.length > 0);
    this.list.children[Math.min(2, names.length - 1)]?.scrollIntoView({ block: 'nearest' });
    this.highlight(-1);
  }

  highlight(place) {
    this.active = place;
    for (const [index, option] of [...this.list.children].entries()) option.ariaSelected = String(index === place);
    const option = this.list.children[place];
    if (!option) return this.input.removeAttribute('aria-activedescendant');
    this.input.setAttribute('aria-activedescendant', option.id);
    option.scrollIntoView({ block: 'nearest' });
  }

  press(event) {
    // While Chinese or Japanese is being composed, these keys belong to the input method.
    if (event.isComposing) return;
    const { length } = this.names;
    if (event.key === 'Tab' && this.active >= 0) return this.choose(this.names[this.active]);
    if (event.key === 'ArrowDown' && length === 0) this.askSoon();
    else if (event.key === 'ArrowDown') this.highlight((this.active + 1) % length);
    else if (event.key === 'ArrowUp' && length > 0) this.highlight((this.active > 0 ? this.active : length) - 1);
    else if (event.key === 'Enter' && this.active >= 0) this.choose(this.names[this.active]);
    else if (event.key === 'Escape' && length > 0) this.close();
    else return ['ArrowLeft', 'ArrowRight', 'Home', 'End'].includes(event.key) && this.close();
    event.preventDefault();
  }

  choose(name) {
    const { before, after } = this.parts;
    const upToCaret = 'one' in this.input.dataset ? name : `${before}${before && ' '}${name}, `;
    this.input.value = upToCaret + after.trimStart();
    const caret = after.trim() ? upToCaret.length - 2 : upToCaret.length;
    this.input.setSelectionRange(caret, caret);
    this.close();
  }

  close() {
    this.cancel();
    this.show([]);
  }

  cancel() {
    clearTimeout(this.timer);
    this.request?.abort();
  }
}

for (const input of document.querySelectorAll('input[data-suggest]')) new Combobox(input);
