/** Where in the user's material a problem lies. */
export interface Place {
  file?: string;
  /** Counted from 1. */
  line?: number;
}

/**
 * An error or a notice, as plain data that can cross to a worker. `message` is in English and speaks of no flag or
 * button: each front words the code in its own language, and adds the remedy in terms of its own controls.
 */
export interface Problem {
  code: string;
  values: object;
  message: string;
  place?: Place;
}

/** How to say each of a layer's problems, by code. */
export type Wordings = Record<string, (values: never) => string>;

/** The same problems in another language. The compiler holds it complete. */
export type Translation<English extends Wordings> = {
  [Code in keyof English]: (values: ValuesOf<English[Code]>) => string;
};

type ValuesOf<Wording> = Wording extends () => string
  ? Record<string, never>
  : Wording extends (values: infer Values) => string
    ? Values
    : never;

type ProblemArguments<Wording> = Wording extends () => string
  ? [values?: Record<string, never>, place?: Place]
  : [values: ValuesOf<Wording>, place?: Place];

export class CodedError extends Error implements Problem {
  override name = 'CodedError';
  readonly code: string;
  readonly values: object;
  readonly place?: Place;

  constructor({ code, values, message, place }: Problem) {
    super(message);
    this.code = code;
    this.values = values;
    this.place = place;
  }
}

export interface Problems<English extends Wordings> {
  /** What stops the work. */
  error<Code extends keyof English>(code: Code, ...rest: ProblemArguments<English[Code]>): CodedError;
  /** What the user should know of work that goes on. */
  notice<Code extends keyof English>(code: Code, ...rest: ProblemArguments<English[Code]>): Problem;
}

/** A layer's problems. Their codes read `layer.code`. */
export function defineProblems<English extends Wordings>(layer: string, english: English): Problems<English> {
  function notice(code: keyof English, values: object = {}, place?: Place): Problem {
    const message = placePrefix(place) + english[code]!(values as never);
    return { code: `${layer}.${String(code)}`, values, message, place };
  }
  return {
    notice: (code, ...[values, place]) => notice(code, values as object, place),
    error: (code, ...[values, place]) => new CodedError(notice(code, values as object, place)),
  };
}

function placePrefix({ file, line }: Place = {}): string {
  const parts = [file, line && `line ${line}`].filter(Boolean);
  return parts.length > 0 ? `${parts.join(', ')}: ` : '';
}

export function messageOf(error: unknown): string {
  return error instanceof Error || isProblem(error) ? error.message : String(error);
}

export function isProblem(value: unknown): value is Problem {
  return value instanceof Object && 'code' in value && 'values' in value && 'message' in value;
}

/** Whatever was thrown, as plain data. */
export function problemOf(error: unknown): Problem {
  if (!isProblem(error)) return { code: 'unexpected', values: {}, message: messageOf(error) };
  const { code, values, message, place } = error;
  return { code, values, message, place };
}

/** The same error, said of a file. */
export function inFile(file: string, error: unknown): CodedError {
  const problem = problemOf(error);
  if (problem.place?.file) return new CodedError(problem);
  const message = problem.message.slice(placePrefix(problem.place).length);
  const place = { ...problem.place, file };
  return new CodedError({ ...problem, message: placePrefix(place) + message, place });
}
