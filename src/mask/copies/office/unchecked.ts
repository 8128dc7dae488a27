import {
  CONTENT_TYPES,
  type Parts,
  type Relationship,
  relationshipsOf,
  relationshipsPathOf,
  rootOf,
  xmlParts,
} from './package.ts';
import { childrenOf, elementLike, localOf, prune, walk, type XmlElement } from './xml.ts';

/** How many of each thing that cannot be searched for names a file holds. */
export type Unchecked = Record<'pictures' | 'files' | 'pivotTables', number>;

/** Parts that no reader sees, and that may hold anything. They always go. */
const HIDDEN_DATA =
  /^(thumbnail|(extended|custom)-?properties|customXml|people|printerSettings|calcChain|revisionHeaders|usernames|origin|font|customProperty|webextension\w*|classificationlabels|recipientData|mailMergeSource|attachedTemplate)$/i;
/** A pivot table keeps a copy of its source, with no headings to tell what is in it. Its cells stay. */
const PIVOT_DATA = /^(pivotTable|pivotCacheDefinition|slicer|slicerCache|timeline|timelineCache)$/;
/** Elements that hold encoded data or the cells of a linked workbook, or tell where the file was saved. */
const HIDDEN_ELEMENTS = new Set([
  'binData',
  'fldData',
  'absPath',
  'mailMerge',
  'dataBinding',
  'pivotSource',
  'mentions',
  'sheetDataSet',
]);
const HIDDEN_ATTRIBUTES = new Set(['gfxdata', 'initials', 'userId', 'equationxml', 'fullDate']);
/** Lists that may not be empty, and wrappers that mean nothing without the part that they lead to. */
const WRAPPERS = new Set([
  'ext',
  'extLst',
  'oleObjects',
  'controls',
  'pivotCaches',
  'customProperties',
  'AlternateContent',
]);

const BLANK_PATH = 'media/removed.png';
/** One light grey pixel, which holds a picture's place in the layout. */
const BLANK_PICTURE =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR42mO4CwAA3wDehPEKOwAAAABJRU5ErkJggg==';

function uncheckedKindOf(parts: Parts, { type, target }: Relationship): keyof Unchecked | undefined {
  if (target === undefined || !parts.has(target)) return undefined;
  if (PIVOT_DATA.test(type)) return 'pivotTables';
  if (type === 'image' || type === 'hdphoto' || rootOf(parts, target)?.local === 'ink') return 'pictures';
  return type === 'aFChunk' || type === 'control' || !rootOf(parts, target) ? 'files' : undefined;
}

/** Takes out of a package its hidden data and, unless they are kept, the parts that cannot be searched. */
export function removeUnchecked(parts: Parts, isKept: boolean): Unchecked {
  const unchecked: Unchecked = { pictures: 0, files: 0, pivotTables: 0 };
  const counted = new Set<string>();
  const reached = new Set(['']);
  for (const path of reached) {
    const removedIds = new Set<string>();
    for (const relationship of relationshipsOf(parts, path)) {
      const { element, type, target } = relationship;
      const kind = uncheckedKindOf(parts, relationship);
      const isHidden = HIDDEN_DATA.test(type) && kind !== 'pictures';
      if (kind && !isHidden && !counted.has(target!) && (kind !== 'pivotTables' || type === 'pivotTable')) {
        counted.add(target!);
        unchecked[kind]++;
      }
      if (!isHidden && (isKept || !kind)) reached.add(target ?? '');
      else if (type === 'image' && !target!.endsWith('.svg')) {
        element.attributes.Target = `/${BLANK_PATH}`;
        reached.add(BLANK_PATH);
      } else removedIds.add(element.attributes.Id!);
    }
    if (removedIds.size > 0) removeReferences(parts, path, removedIds);
  }

  const lists = new Set([...reached].map(relationshipsPathOf));
  for (const path of parts.keys())
    if (!reached.has(path) && !lists.has(path) && path !== CONTENT_TYPES) parts.delete(path);
  if (reached.has(BLANK_PATH))
    parts.set(
      BLANK_PATH,
      Uint8Array.from(atob(BLANK_PICTURE), (byte) => byte.charCodeAt(0)),
    );
  updateContentTypes(parts);
  for (const [, root] of xmlParts(parts)) removeHiddenMarkup(root, isKept);
  return unchecked;
}

function removeReferences(parts: Parts, path: string, ids: ReadonlySet<string>): void {
  prune(rootOf(parts, relationshipsPathOf(path))!, ({ attributes }) => ids.has(attributes.Id!));
  const root = rootOf(parts, path);
  if (!root) return;
  const isReference = ([name, value]: [string, string]): boolean =>
    ids.has(value) && /:(id|embed|link|pict|relid)$/.test(name);
  const refers = (element: XmlElement): boolean => Object.entries(element.attributes).some(isReference);
  walk(root, (element) => {
    if (element.local === 'pageSetup')
      element.attributes = Object.fromEntries(
        Object.entries(element.attributes).filter((entry) => !isReference(entry)),
      );
  });

  /** Whether the element refers to a removed part, in a way that its parent must answer for. */
  function removeBelow(element: XmlElement): boolean {
    let isBroken = refers(element);
    element.children = element.children.filter((child) => {
      if (typeof child === 'string' || !removeBelow(child)) return true;
      // An extension, or a drawing, goes as a whole.
      isBroken ||= !WRAPPERS.has(child.local) && !isSelfContained(child, element);
      return false;
    });
    return isBroken || (WRAPPERS.has(element.local) && childrenOf(element).length === 0);
  }
  removeBelow(root);
}

/** Whether an element can go and leave its parent valid. */
function isSelfContained(element: XmlElement, parent: XmlElement): boolean {
  return WRAPPERS.has(parent.local)
    ? !['ext', 'AlternateContent'].includes(parent.local)
    : /^(r|body|tc|object|pict|font|settings|worksheet|workbook|chartSpace|wsDr|shape|hdr|ftr)$/.test(
        parent.local,
      ) || element.local === 'altChunk';
}

function removeHiddenMarkup(root: XmlElement, keepsSlicers: boolean): void {
  const holdsSlicer = (anchor: XmlElement): boolean => {
    let found = false;
    walk(anchor, ({ local }) => void (found ||= local === 'slicer' || local === 'timeslicer'));
    return found;
  };
  prune(root, (element) => {
    for (const name in element.attributes)
      if (HIDDEN_ATTRIBUTES.has(localOf(name))) delete element.attributes[name];
    if (
      element.local === 'AlternateContent' &&
      childrenOf(element).every((choice) => childrenOf(choice).length === 0)
    )
      return true;
    return (
      HIDDEN_ELEMENTS.has(element.local) ||
      (!keepsSlicers && element.local.endsWith('Anchor') && holdsSlicer(element))
    );
  });
}

function updateContentTypes(parts: Parts): void {
  const types = rootOf(parts, CONTENT_TYPES);
  if (!types) return;
  const paths = new Set([...parts.keys()].map((path) => `/${path}`.toLowerCase()));
  const isListed = (name: string): boolean =>
    [name, decodeURI(name)].some((path) => paths.has(path.toLowerCase()));
  prune(
    types,
    ({ attributes: { PartName } }) =>
      PartName !== undefined && (!isListed(PartName) || PartName === `/${BLANK_PATH}`),
  );
  if (!parts.has(BLANK_PATH)) return;
  const attributes = { PartName: `/${BLANK_PATH}`, ContentType: 'image/png' };
  types.children.push({ ...elementLike(types, 'Override', []), attributes });
}
