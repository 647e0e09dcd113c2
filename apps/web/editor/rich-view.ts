import { baseKeymap, chainCommands, toggleMark } from 'prosemirror-commands';
import { closeHistory, history, redo, undo } from 'prosemirror-history';
import { keymap } from 'prosemirror-keymap';
import { Slice } from 'prosemirror-model';
import { splitListItem } from 'prosemirror-schema-list';
import { EditorState } from 'prosemirror-state';
import { EditorView } from 'prosemirror-view';
import { type CleanHtml, type HtmlRules, cleanHtml, cleanPaste, cleanPlainPaste } from '#text/editing';
import { TOOLS, breakLine, continueParagraph } from './commands.js';
import { documentFrom, htmlOf } from './documents.js';
import { schema } from './schema.js';

const KEYS = {
  'Mod-i': toggleMark(schema.mark('italic').type),
  'Mod-b': toggleMark(schema.mark('bold').type),
  'Mod-u': toggleMark(schema.mark('underline').type),
  'Mod-z': undo,
  'Mod-y': redo,
  'Shift-Mod-z': redo,
  'Shift-Enter': breakLine,
  Enter: chainCommands(splitListItem(schema.nodes.item), continueParagraph),
};

/** The text as it will look, with its toolbar. */
export class RichView {
  private readonly view: EditorView;
  private readonly buttons: HTMLElement[];

  constructor(
    place: HTMLElement,
    html: CleanHtml,
    private readonly rules: HtmlRules,
    onEdit: () => void,
  ) {
    this.buttons = [...place.querySelectorAll<HTMLElement>('[data-tool]')];
    this.view = new EditorView(place, {
      state: EditorState.create({ doc: documentFrom(html), plugins: [history(), keymap(KEYS), keymap(baseKeymap)] }),
      attributes: {
        class: 'userstuff',
        role: 'textbox',
        'aria-multiline': 'true',
        'aria-label': place.dataset.label ?? '',
        dir: 'auto',
      },
      handleDOMEvents: { paste: (_view, event) => this.paste(event) },
      dispatchTransaction: (change) => {
        this.view.updateState(this.view.state.apply(change));
        this.markButtons();
        if (change.docChanged) onEdit();
      },
    });
    for (const button of this.buttons) {
      button.addEventListener('mousedown', (event) => event.preventDefault());
      button.addEventListener('click', () => {
        TOOLS[button.dataset.tool!]!.run(button)(this.view.state, (change) => this.view.dispatch(change));
        this.view.focus();
      });
    }
  }

  /** What was done in the other view meanwhile is one step that can be undone. */
  show(html: CleanHtml): void {
    const { state } = this.view;
    const change = closeHistory(state.tr);
    if (html !== cleanHtml(this.html, this.rules))
      change.replaceWith(0, state.doc.content.size, documentFrom(html).content);
    this.view.updateState(state.apply(change));
    this.markButtons();
  }

  get html(): string {
    return htmlOf(this.view.state.doc);
  }

  private markButtons(): void {
    for (const button of this.buttons) {
      const isOn = TOOLS[button.dataset.tool!]!.isOn?.(this.view.state);
      if (isOn !== undefined) button.setAttribute('aria-pressed', String(isOn));
    }
  }

  /** One line of plain text is left to the view. */
  private paste(event: ClipboardEvent): boolean {
    const [html, text = ''] = ['text/html', 'text/plain'].map((type) => event.clipboardData?.getData(type));
    if (!html && !/[\r\n]/.test(text)) return false;
    const clean = html ? (html.includes('data-pm-slice') ? cleanHtml : cleanPaste) : cleanPlainPaste;
    const { content } = documentFrom(clean(html || text, this.rules));
    event.preventDefault();
    const { tr, selection } = this.view.state;
    const { parent } = selection.$from;
    const joins = (end: typeof parent | null): number =>
      Number(end?.type === schema.nodes.paragraph && parent.content.size > 0);
    this.view.dispatch(
      tr.replaceSelection(new Slice(content, joins(content.firstChild), joins(content.lastChild))).scrollIntoView(),
    );
    return true;
  }
}
