/** GB 11643: a resident's 18 characters, under ISO 7064's MOD 11-2. */
export function passesResidentCheck(id: string): boolean {
  return [...id].reduce((sum, digit) => (sum * 2 + (digit === 'X' ? 10 : Number(digit))) % 11, 0) === 1;
}

const CREDIT_CODE_ALPHABET = '0123456789ABCDEFGHJKLMNPQRTUWXY';

/** GB 32100: a unified social credit code's 18 characters, weighted by the powers of 3 modulo 31. */
export function passesCreditCodeCheck(code: string): boolean {
  const values = [...code].map((character) => CREDIT_CODE_ALPHABET.indexOf(character));
  const sum = values.slice(0, 17).reduceRight((total, value) => (total * 3 + value) % 31, 0);
  return !values.includes(-1) && (sum + values[17]!) % 31 === 0;
}

/** ISO 7812: a bank card's number. */
export function passesLuhnCheck(digits: string): boolean {
  const terms = [...digits].reverse().map((digit, i) => Number(digit) * (1 + (i % 2)));
  return terms.reduce((sum, term) => sum + (term > 9 ? term - 9 : term), 0) % 10 === 0;
}

/** ISO 13616: an international account's number, with its first four characters moved to its end, is 1 modulo 97. */
export function passesIbanCheck(iban: string): boolean {
  const digits = [...(iban.slice(4) + iban.slice(0, 4))].map((character) => parseInt(character, 36));
  return BigInt(digits.join('')) % 97n === 1n;
}
