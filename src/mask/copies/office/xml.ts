import { SaxesParser } from 'saxes';

export interface XmlElement {
  /** With its prefix, as in `w:t`. */
  name: string;
  local: string;
  attributes: Record<string, string>;
  children: (XmlElement | string)[];
}

export const localOf = (name: string): string => name.slice(name.indexOf(':') + 1);

/** A new element, with the prefix of `sibling`. */
export function elementLike(
  sibling: XmlElement,
  local: string,
  children: XmlElement['children'],
): XmlElement {
  return { name: sibling.name.slice(0, -sibling.local.length) + local, local, attributes: {}, children };
}

/** The root element. Comments and processing instructions are left out, since they could hold anything. */
export function parseXml(xml: string): XmlElement {
  const open: XmlElement[] = [{ name: '', local: '', attributes: {}, children: [] }];
  const addText = (text: string): void => {
    const { children } = open.at(-1)!;
    if (typeof children.at(-1) === 'string') children[children.length - 1] += text;
    else children.push(text);
  };
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => {
    const element = { name, local: localOf(name), attributes: { ...attributes }, children: [] };
    open.at(-1)!.children.push(element);
    open.push(element);
  });
  parser.on('closetag', () => open.pop());
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.write(xml).close();
  return childrenOf(open[0]!)[0]!;
}

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
const escaped = (text: string, special: RegExp): string =>
  text.replace(special, (character) => ENTITIES[character] ?? `&#${character.charCodeAt(0)};`);

export function formatElement({ name, attributes, children }: XmlElement): string {
  let xml = `<${name}`;
  for (const key in attributes) xml += ` ${key}="${escaped(attributes[key]!, /[&<>"\t\r\n]/g)}"`;
  if (children.length === 0) return `${xml}/>`;
  const content = children.map((child) =>
    typeof child === 'string' ? escaped(child, /[&<>\r]/g) : formatElement(child),
  );
  return `${xml}>${content.join('')}</${name}>`;
}

export function formatXml(root: XmlElement): string {
  return `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\r\n${formatElement(root)}`;
}

export function childrenOf({ children }: XmlElement, local?: string): XmlElement[] {
  return children.filter(
    (child): child is XmlElement =>
      typeof child !== 'string' && (local === undefined || child.local === local),
  );
}

export const childOf = (element: XmlElement | undefined, local: string): XmlElement | undefined =>
  element && childrenOf(element, local)[0];

/** Calls `visit` on an element and all below it, in document order, but not below one for which it returns false. */
export function walk(
  element: XmlElement,
  visit: (element: XmlElement, parent?: XmlElement) => boolean | void,
  parent?: XmlElement,
): void {
  if (visit(element, parent) === false) return;
  for (const child of element.children) if (typeof child !== 'string') walk(child, visit, element);
}

export function descendantsOf(root: XmlElement, local: string): XmlElement[] {
  const found: XmlElement[] = [];
  walk(root, (element) => void (element.local === local && found.push(element)));
  return found;
}

/** Removes the elements that pass the test. It sees each one after those below it have been tested. */
export function prune(element: XmlElement, isUnwanted: (element: XmlElement) => boolean): void {
  if (element.children.length === 0) return;
  element.children = element.children.filter((child) => {
    if (typeof child === 'string') return true;
    prune(child, isUnwanted);
    return !isUnwanted(child);
  });
}

/** An element's own text. */
export const textOf = (element?: XmlElement): string =>
  element?.children.filter((child) => typeof child === 'string').join('') ?? '';

export function attributeOf(element: XmlElement | undefined, local: string): string | undefined {
  for (const name in element?.attributes) if (localOf(name) === local) return element.attributes[name];
  return undefined;
}
