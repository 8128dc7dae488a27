/** A line of an import's report, in both of the page's languages. What goes wrong is in problems.ts. */
export interface Note {
  en: string;
  zh: string;
}

export function note(en: string, zh: string): Note {
  return { en, zh };
}
