import { looksLikeName } from '../../find/people.ts';
import { type Edit, edited, type Scrutiny, type SectionKind } from '../../section.ts';
import { percentDecoded } from '../escapes.ts';
import { editString } from './excel.ts';
import { renameInFormula, type Renaming } from './formulas.ts';
import { editRuns, Run } from './runs.ts';
import { childrenOf, descendantsOf, localOf, textOf, walk, type XmlElement } from './xml.ts';

// A field is an element's text, written `element`, or one of its attributes, written `element@attribute`.

/** Namespaces, fonts and the like, which must stay as they are: 微软雅黑 is not about Microsoft. */
const MACHINERY =
  /@(xmlns|xmlns:.*|uri|Type|ContentType|Ignorable|Requires|typeface|style|font|PartName)$|^(rFonts|font|altName|rFont|sym|mathFont|lsdException|compatSetting|Default)@|^(align|posOffset|created|modified|lastPrinted|formatCode|sqref|language)$|^Relationship@Target$/;
const AUTHOR = /@(author|userName|refreshedBy)$|^person@displayName$|^(creator|lastModifiedBy|author)$/;
const FORMULA =
  /^(f|formula[12]?|definedName|(calculatedColumn|totalsRow)Formula|Fmla\w+)$|^hyperlink@location$|@fmla(Link|Range)$|^definedName@refersTo$/;
const SHEET = /^sheet@name$|^sheetName@val$|@sheet$/;
const IDENTIFIER = /^(definedName|table)@(name|displayName)$/;
/** What people type, which is read even if it is one Latin word or a number. */
const TYPED =
  /@(descr|title|alt|tooltip|display|displayText|string|caption|prompt|promptTitle|error|errorTitle|comment|text)$|^(docVar|alias|tag|default|listEntry|listItem|tblCaption|tblDescription|filter|customFilter)@(val|value)$|^(s|n)@v$/;
/** Where a workbook's data came from, often with a user's name and password. */
const SOURCE = /^dbPr@connection$|^webPr@url$|@(sourceFile|odcFile)$/;
/** The text that people write. In other elements, plain Latin words are settings: False, Center. */
const WRITTEN = /^(t|v|text|title|subject|keywords|description|category)$/;
const LABEL = /^(docPr|cNvPr|bookmarkStart)@name$|@(instr|anchor|href)$|^tableColumn@(name|totalsRowLabel)$/;
/** The codes in a printed sheet's header, such as &C, &12 and &"宋体,常规". */
export const HEADER_CODE = /(&(?:"[^"]*"|K[\dA-F]{6}|\d{1,2}|.))/;

export function isMachinery(
  element: XmlElement,
  parent: XmlElement | undefined,
  attribute?: string,
): boolean {
  return (
    MACHINERY.test(fieldOf(element, attribute)) || (parent?.local === 'font' && element.local === 'name')
  );
}

function fieldOf({ local }: XmlElement, attribute?: string): string {
  return attribute ? `${local}@${attribute.startsWith('xmlns') ? attribute : localOf(attribute)}` : local;
}

const MAX_SHEET_NAME = 31;

/**
 * A function that edits whatever text of a part is not in `done`. Anything that it does not know is read as text.
 * A text that a cell holds too becomes what the cell became, so that filters, charts and tables still match.
 */
export function fieldEditor(
  edit: Edit,
  done: Set<XmlElement>,
  cellChanges: ReadonlyMap<string, string>,
): (root: XmlElement) => void {
  const editText = (text: string, kind: SectionKind, scrutiny: Scrutiny): string => {
    const masked = text.trim() ? edited(edit, { text, kind, scrutiny }) : text;
    return cellChanges.get(text) ?? masked;
  };
  const editWhole = (text: string, kind: SectionKind, type: string): string =>
    edited(edit, { text, kind, scrutiny: 'label', known: [{ start: 0, end: text.length, type }] });

  const sheets = new Map<string, string>();
  const rename: Renaming = {
    text: (text) => editText(text, 'other', /^[\w%.:#, /-]*$/.test(text) ? 'label' : 'prose'),
    identifier(name) {
      const masked = editText(name, 'other', /^[\w.]*$/.test(name) ? 'search' : 'label');
      return masked.replace(/[[\]]/g, '_');
    },
    sheet(name) {
      if (sheets.has(name)) return sheets.get(name)!;
      // A sheet's name is short, unique, and has no square brackets.
      const masked = editText(name, 'other', 'label').replaceAll('[', '(').replaceAll(']', ')');
      const taken = new Set(sheets.values());
      let unique = masked.slice(0, MAX_SHEET_NAME);
      for (let number = 2; taken.has(unique); number++)
        unique = `${masked.slice(0, MAX_SHEET_NAME - 4)} ${number}`;
      sheets.set(name, unique);
      return unique;
    },
  };

  function editField(field: string, text: string, isProperty: boolean): string {
    // Excel ties a comment to its thread by an author called tc={…}.
    if (AUTHOR.test(field) && !text.startsWith('tc={'))
      return looksLikeName(text) ? editWhole(text, 'property', 'PER') : 'Author';
    if (FORMULA.test(field)) return renameInFormula(text, rename);
    if (SHEET.test(field)) return rename.sheet(text);
    if (IDENTIFIER.test(field)) return rename.identifier(text);
    if (LABEL.test(field)) return editText(text, 'other', 'label');
    if (SOURCE.test(field)) return editWhole(text, 'link', 'URL');
    const isAttribute = field.includes('@');
    if (/^-?\d*\.\d+$/.test(text) || (!isAttribute && /^-?\d{1,6}$/.test(text))) return text;
    if (/^\d+$/.test(text) && !isAttribute && !isProperty) return editText(text, 'other', 'search');
    const isSetting = /^[\w.:#{}/+=%$-]*$/.test(text);
    if (isAttribute ? TYPED.test(field) : WRITTEN.test(field) || /[^\s -?A-~]/.test(text))
      return editText(text, isProperty ? 'property' : 'other', 'prose');
    return isSetting ? text : editText(text, 'other', 'search');
  }

  function editHeader(element: XmlElement): void {
    const pieces = textOf(element).split(HEADER_CODE);
    const runs = pieces.map((piece, i) =>
      i % 2 ? new Run(' ') : new Run(piece, (masked) => (pieces[i] = masked)),
    );
    editRuns(runs, edit, { kind: 'header', scrutiny: 'prose' });
    element.children = [pieces.join('')];
  }

  function editLink({ attributes }: XmlElement): void {
    const target = percentDecoded(attributes.Target ?? '');
    const isOutside = attributes.TargetMode === 'External' && !/^(mailto:|#)/.test(target);
    if (!target.trim() || (attributes.TargetMode !== 'External' && !target.startsWith('#'))) return;
    const masked = isOutside ? editWhole(target, 'link', 'URL') : editText(target, 'link', 'label');
    if (masked !== target) attributes.Target = encodeURI(masked);
  }

  return (root) =>
    walk(root, (element, parent) => {
      const { name, local, attributes } = element;
      if (local === 'Relationship') editLink(element);
      else if (name === 'a:p') {
        const texts = descendantsOf(element, 't');
        editRuns(
          texts.map((text) => Run.of(text)),
          edit,
          { kind: 'textBox', scrutiny: 'prose' },
        );
        for (const text of texts) done.add(text);
      } else if (local === 'text' && parent?.local === 'comment')
        editString(element, edit, { kind: 'comment', scrutiny: 'prose' }, done);
      else if (/^(odd|even|first)(Header|Footer)$/.test(local)) return (editHeader(element), false);

      const isData = local === 'c' || local === 'row';
      for (const attribute in isData && !name.includes(':') ? {} : attributes) {
        if (attributes[attribute]!.trim() && !isMachinery(element, parent, attribute))
          attributes[attribute] = editField(fieldOf(element, attribute), attributes[attribute]!, false);
      }
      if (done.has(element) || childrenOf(element).length === element.children.length) return;
      element.children = element.children.map((child) =>
        typeof child === 'string' && child.trim() && !isMachinery(element, parent)
          ? editField(local, child, root.local === 'coreProperties')
          : child,
      );
    });
}
