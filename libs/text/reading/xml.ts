import { DomUtils, parseDocument } from 'htmlparser2';

export interface XmlElement {
  attributes: Record<string, string | undefined>;
  text: string;
  find: XmlFinder;
}

/** Finds elements by name, whatever their namespace's prefix. */
export type XmlFinder = (name: string) => XmlElement[];

export function readXml(text: string): XmlFinder {
  return finderIn(parseDocument(text, { xmlMode: true }).children);
}

function finderIn(nodes: Parameters<typeof DomUtils.findAll>[1]): XmlFinder {
  return (name) =>
    DomUtils.findAll((node) => node.name.split(':').at(-1) === name, nodes).map((node) => ({
      attributes: node.attribs,
      text: DomUtils.textContent(node).trim(),
      find: finderIn(node.children),
    }));
}
