import { lift, setBlockType, toggleMark, wrapIn } from 'prosemirror-commands';
import { redo, undo } from 'prosemirror-history';
import type { Mark, MarkType, Node as Part, ResolvedPos } from 'prosemirror-model';
import { liftListItem, wrapInList } from 'prosemirror-schema-list';
import { type Command, type EditorState, Selection } from 'prosemirror-state';
import { type Attributes, EMPHASES, schema } from './schema.js';

/** What a toolbar button does, by its `data-tool`. */
export interface Tool {
  run(button: HTMLElement): Command;
  isOn?(state: EditorState): boolean;
}

const { paragraph, heading, box, list, item, rule, lineBreak } = schema.nodes;

function isInside({ selection: { $from } }: EditorState, matches: (node: Part) => boolean): boolean {
  return Array.from({ length: $from.depth }, (_, depth) => $from.node(depth + 1)).some(matches);
}

function emphasis(type: MarkType): Tool {
  return {
    run: () => toggleMark(type),
    isOn: ({ doc, storedMarks, selection: { empty, from, to, $from } }) =>
      empty ? Boolean(type.isInSet(storedMarks ?? $from.marks())) : doc.rangeHasMark(from, to, type),
  };
}

function toggle(matches: (node: Part) => boolean, on: Command, off: Command): Tool {
  const isOn = (state: EditorState): boolean => isInside(state, matches);
  return { isOn, run: () => (state, dispatch) => (isOn(state) ? off : on)(state, dispatch) };
}

function align(side: string | null): Command {
  return ({ doc, selection, tr }, dispatch) => {
    doc.nodesBetween(selection.from, selection.to, (node, position) => {
      const { align: _before, ...others } = (node.attrs.attributes ?? {}) as Attributes;
      if (node.isTextblock) tr.setNodeAttribute(position, 'attributes', side ? { ...others, align: side } : others);
    });
    dispatch?.(tr);
    return true;
  };
}

/** A blank address takes the link off. */
function link(button: HTMLElement): Command {
  return ({ doc, selection, tr }, dispatch) => {
    const { from, to } = selection.empty ? linkAround(selection.$from) : selection;
    const links: Mark[] = [];
    doc.nodesBetween(from, to, (node) => void links.push(...node.marks.filter(({ attrs }) => attrs.tag === 'a')));
    const typed = prompt(button.dataset.question, (links[0]?.attrs.attributes as Attributes | undefined)?.href)?.trim();
    if (typed === undefined) return false;
    for (const mark of links) tr.removeMark(from, to, mark);
    const href = /^(?:https?:|ftp:|mailto:|[/#])/i.test(typed) ? typed : `https://${typed}`;
    const mark = schema.marks.element.create({ tag: 'a', attributes: { href }, instance: Date.now() });
    if (typed && from === to) tr.insert(from, schema.text(typed, [mark]));
    else if (typed) tr.addMark(from, to, mark);
    dispatch?.(tr);
    return true;
  };
}

/** The whole of the link that the caret is in, or else just the caret. */
function linkAround($caret: ResolvedPos): { from: number; to: number } {
  const mark = $caret.marks().find(({ attrs }) => attrs.tag === 'a');
  const range = { from: $caret.pos, to: $caret.pos };
  $caret.parent.forEach((node, offset) => {
    if (!mark?.isInSet(node.marks)) return;
    range.from = Math.min(range.from, $caret.start() + offset);
    range.to = Math.max(range.to, $caret.start() + offset + node.nodeSize);
  });
  return range;
}

const sceneBreak: Command = ({ tr, selection }, dispatch) => {
  const isAtEnd = selection.$to.parentOffset === selection.$to.parent.content.size;
  tr.replaceSelectionWith(rule.create());
  // There must be somewhere to go on typing.
  if (isAtEnd && tr.doc.lastChild?.type === rule)
    tr.insert(tr.doc.content.size, paragraph.create()).setSelection(Selection.atEnd(tr.doc));
  dispatch?.(tr.scrollIntoView());
  return true;
};

export const breakLine: Command = ({ tr }, dispatch) => {
  dispatch?.(tr.replaceSelectionWith(lineBreak.create()).scrollIntoView());
  return true;
};

/** As in a word processor, the next paragraph goes on centred or in italics. */
export const continueParagraph: Command = ({ selection, storedMarks, tr }, dispatch) => {
  const { $from } = selection;
  if (!selection.empty || $from.parent.type !== paragraph || $from.parent.content.size === 0) return false;
  dispatch?.(
    tr
      .split($from.pos)
      .ensureMarks(storedMarks ?? $from.marks())
      .scrollIntoView(),
  );
  return true;
};

export const TOOLS: Record<string, Tool> = {
  ...Object.fromEntries(Object.keys(EMPHASES).map((name) => [name, emphasis(schema.marks[name as 'element'])])),
  link: { run: link },
  heading: toggle(({ type }) => type === heading, setBlockType(heading), setBlockType(paragraph)),
  quote: toggle(({ attrs }) => attrs.tag === 'blockquote', wrapIn(box), lift),
  list: toggle(({ type }) => type === list, wrapInList(list), liftListItem(item)),
  centre: toggle(
    ({ isTextblock, attrs }) => isTextblock && (attrs.attributes as Attributes).align === 'center',
    align('center'),
    align(null),
  ),
  sceneBreak: { run: () => sceneBreak },
  undo: { run: () => undo },
  redo: { run: () => redo },
};
