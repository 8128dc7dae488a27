const counts = new Intl.NumberFormat('en');

/** 1234567 → "1,234,567", which reads alike in both languages. */
export const formatCount = (count: number): string => counts.format(count);

export const formatMegabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

/** To the nearest, except that only the whole shows as 100%. */
export const formatPercent = (share: number): string =>
  `${Math.min(Math.round(100 * share), share < 1 ? 99 : Infinity)}%`;

/** "1 file", "2 files" */
export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${formatCount(count)} ${count === 1 ? one : many}`;
