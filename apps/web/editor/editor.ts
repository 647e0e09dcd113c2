import {
  type CleanHtml,
  type HtmlRules,
  TangledMarkup,
  asTyped,
  cleanHtml,
  countWords,
  hasLocalPictures,
  typedPaste,
} from '#text/editing';
import { Autosave } from './autosave.js';
import { RichView } from './rich-view.js';
import { store, stored } from './storage.js';

const PAUSE_MILLISECONDS = 500;
/** Someone who never pauses is still saved this often. */
const LONGEST_WAIT_MILLISECONDS = 5000;
/** The browser's own way to insert keeps Undo working, and takes seconds for more than this. */
const MAX_UNDOABLE_PASTE = 20_000;

/** The textarea is the field that is sent. The rich view writes to it only after an edit, so looking changes nothing. */
class Editor {
  private readonly textarea: HTMLTextAreaElement;
  private readonly rules: HtmlRules;
  private rich: RichView | undefined;
  private readonly autosave: Autosave;
  private hasRichEdits = false;
  private timer = 0;
  private waitingSince = 0;

  constructor(private readonly root: HTMLElement) {
    this.textarea = this.part('textarea');
    this.rules = {
      siteUrl: location.origin,
      classes: true,
      media: { frameHosts: root.dataset.frameHosts!.split(' ') },
    };
    const form = this.textarea.form!;
    this.autosave = new Autosave(form, root, () => this.show(root.dataset.view!));

    form.addEventListener('input', () => this.catchUpSoon());
    form.addEventListener('submit', () => {
      this.catchUp();
      this.autosave.noteSending();
    });
    document.addEventListener('visibilitychange', () => this.waitingSince && this.catchUp());
    this.textarea.addEventListener('paste', (event) => this.paste(event));
    root.addEventListener(
      'paste',
      ({ clipboardData }) => {
        this.part('.left-out').hidden = !hasLocalPictures(clipboardData?.getData('text/html') ?? '');
      },
      { capture: true },
    );
    this.part('.views').addEventListener('click', ({ target }) => {
      if (!(target instanceof HTMLButtonElement)) return;
      store('editor view', target.value);
      this.show(target.value);
    });
    for (const part of root.querySelectorAll<HTMLElement>('.views, .editor-status')) part.hidden = false;
    this.show(stored<string>('editor view') ?? 'html');
  }

  private show(wanted: string): void {
    this.catchUp();
    const html = wanted === 'rich' ? this.cleaned(this.textarea.value) : null;
    const isRich = html !== null;
    if (isRich)
      (this.rich ??= new RichView(this.part('.rich'), html, this.rules, () => this.noteRichEdit())).show(html);
    this.root.dataset.view = isRich ? 'rich' : 'html';
    this.part('.rich').hidden = !isRich;
    this.part('.tangled').hidden = wanted === this.root.dataset.view;
    Object.assign(this.textarea, { hidden: isRich, required: !isRich });
    for (const button of this.root.querySelectorAll<HTMLButtonElement>('.views button'))
      button.setAttribute('aria-pressed', String(button.value === this.root.dataset.view));
  }

  private noteRichEdit(): void {
    this.hasRichEdits = true;
    this.textarea.dispatchEvent(new Event('input', { bubbles: true }));
  }

  private catchUpSoon(): void {
    this.waitingSince ||= Date.now();
    clearTimeout(this.timer);
    this.timer = setTimeout(
      () => this.catchUp(),
      Date.now() - this.waitingSince > LONGEST_WAIT_MILLISECONDS ? 0 : PAUSE_MILLISECONDS,
    );
  }

  /** Brings the field, the word count and the kept copy up to date. */
  private catchUp(): void {
    clearTimeout(this.timer);
    const source = this.hasRichEdits ? this.rich!.html : this.textarea.value;
    const html = this.cleaned(source);
    if (this.hasRichEdits) this.textarea.value = html === null ? source : asTyped(html);
    if (this.waitingSince) this.autosave.save();
    [this.hasRichEdits, this.waitingSince] = [false, 0];
    this.part('.word-count').textContent =
      html === null ? '?' : countWords(html).toLocaleString(document.documentElement.lang);
  }

  private paste(event: ClipboardEvent): void {
    const [html = '', text = ''] = ['text/html', 'text/plain'].map((type) => event.clipboardData?.getData(type));
    const typed = typedPaste({ html, text }, this.rules);
    if (typed === null) return;
    event.preventDefault();
    if (typed.length <= MAX_UNDOABLE_PASTE && document.execCommand('insertText', false, typed)) return;
    this.textarea.setRangeText(typed, this.textarea.selectionStart, this.textarea.selectionEnd, 'end');
    this.textarea.dispatchEvent(new Event('input', { bubbles: true }));
  }

  private cleaned(text: string): CleanHtml | null {
    try {
      return cleanHtml(text, this.rules);
    } catch (error) {
      if (error instanceof TangledMarkup) return null;
      throw error;
    }
  }

  private part<Found extends HTMLElement>(selector: string): Found {
    return this.root.querySelector<Found>(selector)!;
  }
}

export const editor = new Editor(document.querySelector<HTMLElement>('[data-editor]')!);
