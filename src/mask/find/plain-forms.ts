import { nameKey } from '../../text/names.ts';

/** A text as the rules read it, unit for unit: in simplified characters, with narrow letters and digits. */
export function plainForms(text: string): string {
  return text.replace(/[\u2e80-\u2fdf\u4e00-\u9fff\uf900-\ufaff０-９Ａ-Ｚａ-ｚ＊－＃]/g, (character) => {
    const plain = character > '\uff00' ? character.normalize('NFKC') : nameKey(character);
    return plain.length === 1 ? plain : character;
  });
}
