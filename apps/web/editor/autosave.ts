import { noteSentForm, sentForm, store, stored, storedNames } from './storage.js';

const DAYS_KEPT = 60;
const NOT_KEPT = /^(?:authenticity_token|submission_key|_method)$/;

interface Copy {
  savedAt: number;
  fields: [string, string][];
}

/**
 * Keeps all that is in the form in this browser, until the archive has saved it. Each tab has a copy of its own, so that
 * none overwrites another's. site.js removes the copy when the page after the form shows that it was saved.
 */
export class Autosave {
  private readonly prefix: string;
  private readonly name: string;
  private readonly opening: string;
  private isSent = false;

  constructor(
    private readonly form: HTMLFormElement,
    private readonly editor: HTMLElement,
    /** Has the editor and the form catch up with each other. */
    private readonly refresh: () => void,
  ) {
    this.prefix = `unsaved ${editor.dataset.member} ${form.getAttribute('action')} `;
    this.name = `${this.prefix}${Date.now()}`;
    for (const name of storedNames('unsaved '))
      if (Date.now() - (stored<Copy>(name)?.savedAt ?? 0) > DAYS_KEPT * 86_400_000) store(name, null);

    // A form that has come back from the archive, refused or previewed, or that Back has filled in, is not saved either.
    const [shown, isAnswer] = [JSON.stringify(this.fields()), editor.dataset.unsaved !== undefined];
    const isShown = (name: string): boolean =>
      JSON.stringify(stored<Copy>(name)?.fields) === shown || (isAnswer && name === sentForm());
    const superseded = storedNames(this.prefix).filter(isShown);
    this.opening = isAnswer || superseded.length > 0 ? '' : shown;
    for (const name of superseded) store(name, null);
    for (const name of storedNames(this.prefix).sort()) this.offer(name, stored<Copy>(name)!);
    if (!this.opening) this.save();
    form.addEventListener('input', () => (this.isSent = false));
  }

  save(): void {
    if (this.isSent) return;
    const fields = this.fields();
    const isChanged = JSON.stringify(fields) !== this.opening;
    const isKept = store(this.name, isChanged ? { savedAt: Date.now(), fields } : null);
    const status = this.editor.querySelector<HTMLElement>('.autosave')!;
    status.textContent = (isChanged && (isKept ? status.dataset.kept : status.dataset.failed)) || '';
  }

  noteSending(): void {
    this.save();
    this.isSent = noteSentForm(this.name);
  }

  private offer(name: string, copy: Copy): void {
    const offer = this.editor.querySelector('template')!.content.firstElementChild!.cloneNode(true) as HTMLElement;
    const text = new URLSearchParams(copy.fields).get(this.editor.querySelector('textarea')!.name) ?? '';
    offer.querySelector('time')!.textContent = new Date(copy.savedAt).toLocaleString(document.documentElement.lang, {
      dateStyle: 'medium',
      timeStyle: 'medium',
    });
    offer.querySelector('q')!.textContent = text.length > 100 ? `…${text.slice(-100)}` : text;
    offer.addEventListener('click', ({ target }) => {
      if (!(target instanceof HTMLButtonElement)) return;
      store(name, null);
      offer.remove();
      if (target.value !== 'restore') return;
      this.refresh();
      // What it replaces is offered in its turn.
      const [replaced, replacedName] = [{ savedAt: Date.now(), fields: this.fields() }, `${this.prefix}${Date.now()}`];
      if (JSON.stringify(replaced.fields) !== this.opening) {
        store(replacedName, replaced);
        this.offer(replacedName, replaced);
      }
      this.fill(copy.fields);
      this.refresh();
      this.save();
    });
    this.form.before(offer);
  }

  private fields(): Copy['fields'] {
    return [...new FormData(this.form)].filter(
      (field): field is [string, string] => typeof field[1] === 'string' && !NOT_KEPT.test(field[0]),
    );
  }

  /** The versions that the text was based on come back with it, so that it cannot overwrite a newer edit unnoticed. */
  private fill(fields: Copy['fields']): void {
    const saved = new URLSearchParams(fields);
    const controls = [...this.form.querySelectorAll<HTMLInputElement>('input[name], select[name], textarea[name]')];
    const isTicked = ({ type }: HTMLInputElement): boolean => type === 'checkbox' || type === 'radio';
    const ticked = new Set(controls.filter(isTicked).map(({ name }) => name));
    for (const control of controls) {
      if (isTicked(control)) control.checked = saved.getAll(control.name).includes(control.value);
      else if (!ticked.has(control.name) && saved.has(control.name)) control.value = saved.get(control.name)!;
    }
    for (const part of this.form.querySelectorAll('details'))
      part.open ||= [...part.querySelectorAll<HTMLInputElement>('textarea, [type=text]')].some(({ value }) => value);
  }
}
