import type { Wordings } from '../../errors.ts';

const column = () => 'Choose with --column, by name or number';
const header = () => '--header gives the row that heads the table, or 0 for none';
const asText = () => '--input text reads it line by line';

export default {
  notUtf8: () =>
    'Name its encoding with --encoding: gb18030 (also GBK and GB2312), big5, utf-16le or utf-16be',
  readAs: () => '--input names another format, such as text',
  notInFormat: asText,
  noLabels: () => 'If it is one of these, name the format with --input',
  needsText: () => 'Name both files, or their folder',
  hiddenText: () => '--keep-hidden reads it',
  joinedLines: () => '--keep-lines keeps them apart',
  looksWrapped: () => '--join-lines finds names across them',
  chooseColumn: column,
  noSuchColumn: column,
  readColumn: () => '--column chooses another',
  chooseKey: () => 'Choose with --column',
  readKey: () => '--column names another key',
  readLabelColumn: () => '--label-column chooses another',
  severalLabelKeys: () => '--label-column chooses one',
  noText: () => '--column names the key of the text',
  noSuchSheet: () => 'Choose with --sheet, by name or number',
  readSheet: () => '--sheet chooses another',
  header,
  noHeader: header,
  titles: header,
  unsureOffsets: () => 'Say which with --offsets utf-16 or --offsets code-points',
  unsureEnds: () => 'Say which with --offsets inclusive or --offsets code-points',
  spanOutside: () => 'If the file counts another way, say so with --offsets',
} satisfies Wordings;
