const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

/** With a true minus sign, and none on a value that rounds to zero. */
export function formatScore(score: number, digits = 2): string {
  if (score === -Infinity) return '−∞';
  const size = Math.abs(score) < 1e12 ? Math.abs(score).toFixed(digits) : Math.abs(score).toExponential(1);
  return score < 0 && Number(size) > 0 ? `−${size}` : size;
}

/** At most six characters, to fit a cell. */
export function formatBrief(score: number): string {
  const size = Math.abs(score);
  if (size < 1e5 || size === Infinity) return formatScore(score, size < 1e3 ? 1 : 0);
  return (size < 1e15 ? compact.format(score) : score.toExponential(0).replace('+', '')).replace('-', '−');
}

/** Only the impossible shows as 0%. */
export function formatProbability(probability: number): string {
  if (probability === 0) return '0%';
  if (probability < 0.001) return '<0.1%';
  return probability > 0.999 ? '>99.9%' : `${(100 * probability).toFixed(1)}%`;
}

/** Cuts `text` to `length` code points, the ellipsis included. */
export function shorten(text: string, length: number): string {
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : text;
}

/** With its sign, plus or minus. */
export function formatSigned(score: number, digits = 1): string {
  const figure = formatScore(score, digits);
  return Number(figure) > 0 ? `+${figure}` : figure;
}
