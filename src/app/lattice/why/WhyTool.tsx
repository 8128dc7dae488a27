import { Fragment, useEffect, useEffectEvent, useMemo, useState, type ReactNode } from 'react';
import type { Lattice } from '../../../engine/types.ts';
import type { Question, Why } from '../../../engine/why/types.ts';
import { sameRange } from '../../../text/ranges.ts';
import { wordProblem } from '../../problems/index.ts';
import { Note, typeStyle } from '../../ui/index.ts';
import { formatScore, formatSigned, shorten } from '../format.ts';
import { DOUBTFUL, indicesOf, type Marks, positionsIn } from '../scene.ts';
import { useMarks, type ToolProps } from '../tools/tool.ts';
import { useLattice } from '../useLattice.ts';
import { answerInWords } from './answer.ts';
import { Effects } from './Effects.tsx';
import { useWhyWording } from './messages.ts';
import { holds, likelyQuestion } from './question.ts';
import styles from './Why.module.css';

/** With nothing in focus the user may be typing, and tagging goes first. */
const TYPING_PAUSE_MS = 250;
const MOST_BUTTONS = 5;

/** Why the text in focus is read as it is, or is not read in another way. */
export function WhyTool({
  scene,
  source,
  focus,
  gold,
  choices,
  change,
  mark,
  showPosition,
}: ToolProps): ReactNode {
  const words = useWhyWording();
  const { lattice, scheme, best, pins } = scene;
  const { enforceScheme } = choices;
  // The answer takes no account of pins, so they do not change the question either.
  const [unpinned, setUnpinned] = useState(lattice);
  const isPinned = (pins.length > 0 || lattice.pinCost > 0) && unpinned.text === lattice.text;
  if (!isPinned && unpinned !== lattice) setUnpinned(lattice);
  const likely = likelyQuestion(isPinned ? unpinned : lattice, scheme, focus, gold);
  const chosen = choices.asked?.subject === source.subject ? choices.asked.question : undefined;
  const { start, end, type } = (chosen && sameRange(chosen, likely) ? chosen : likely) ?? {};
  const options = useMemo(
    () => (type === undefined ? undefined : { why: { start: start!, end: end!, type }, enforceScheme }),
    [start, end, type, enforceScheme],
  );
  const { decoded, error, pending } = useLattice(source, options, focus ? 0 : TYPING_PAUSE_MS);

  const current = options && !pending ? decoded?.lattice : undefined;
  useMarks(
    mark,
    useMemo(() => current && marksOf(current, pins.length > 0 ? undefined : best), [current, pins, best]),
  );
  const reveal = useEffectEvent(({ why }: Lattice) => {
    const positions = positionsIn(lattice, why!.asked);
    if (!focus && pins.length === 0 && why!.asked.probability < DOUBTFUL)
      showPosition(positions[0]!, positions.length);
  });
  useEffect(() => current && reveal(current), [current]);

  if (!options) return <p className={styles.prompt}>{words.prompt}</p>;
  if (error) return <Note tone="error">{wordProblem(error)}</Note>;
  if (!decoded) return <p className={styles.prompt}>{words.loading}</p>;
  const types = [...scheme.tagsOfType.keys(), ...(scheme.outside === undefined ? [] : [null])];
  return (
    <div className={styles.why} aria-busy={pending} data-why>
      <Answer
        lattice={decoded.lattice}
        types={types}
        hasPins={pins.length > 0}
        onAsk={(type) => change({ asked: { subject: source.subject, question: { ...options.why, type } } })}
      />
    </div>
  );
}

/** Shades the question's text and, beside the `best` path, draws whichever of the two readings that is not. */
function marksOf(lattice: Lattice, best?: readonly number[]): Marks {
  const { asked, rival } = lattice.why!;
  const columns = positionsIn(lattice, asked);
  if (!best) return { columns };
  const differs = (tags?: string[]): boolean =>
    !!tags && columns.some((t) => tags[t] !== lattice.tags[best[t]!]);
  const [kind, tags] = differs(asked.tags)
    ? (['asked', asked.tags] as const)
    : (['rival', rival?.tags] as const);
  return { columns, trace: tags && { kind, path: indicesOf(lattice, tags) } };
}

interface AnswerProps {
  /** With `why`, and without pins. */
  lattice: Lattice;
  types: (string | null)[];
  hasPins: boolean;
  onAsk(type: Question['type']): void;
}

function Answer({ lattice, types, hasPins, onAsk }: AnswerProps): ReactNode {
  const words = useWhyWording();
  const why = lattice.why!;
  const { start, end, text, names } = why.asked;
  const type = names[0]?.type ?? null;
  const isShown = (type: string | null): boolean => holds(lattice.paths[0]!.entities, { start, end, type });
  const { sentences, reason } = answerInWords(why, isShown(type), words);
  return (
    <>
      <h3>{words.title(shorten(text, 16), type, isShown(type))}</h3>
      <p className={styles.answer} role="status" data-answer>
        {sentences.map((sentence, index) => (
          <Fragment key={index}>
            {index > 0 && words.betweenSentences}
            {sentence === reason ? <strong>{sentence}</strong> : sentence}
          </Fragment>
        ))}
        {hasPins && <small> {words.withoutPins}</small>}
      </p>
      <OtherReadings types={types.filter((other) => other !== type)} isShown={isShown} onAsk={onAsk} />
      {why.inputs.length > 0 && <Effects tokens={lattice.tokens} why={why} />}
      {why.gap && <Gap {...why.gap} />}
    </>
  );
}

function OtherReadings({
  types,
  isShown,
  onAsk,
}: Pick<AnswerProps, 'types' | 'onAsk'> & { isShown(type: Question['type']): boolean }): ReactNode {
  const words = useWhyWording();
  if (types.length > MOST_BUTTONS) {
    return (
      <select
        aria-label={words.others}
        value=""
        onChange={({ target }) => onAsk(types[Number(target.value)]!)}
      >
        <option value="">{words.others}</option>
        {types.map((type, index) => (
          <option key={type} value={index}>
            {words.option(type, isShown(type))}
          </option>
        ))}
      </select>
    );
  }
  const button = (type: Question['type']): ReactNode => (
    <button
      key={type}
      type="button"
      aria-label={words.option(type, isShown(type))}
      style={type === null ? undefined : typeStyle(type)}
      onClick={() => onAsk(type)}
    >
      {isShown(type) ? words.option(type, true) : words.shortOption(type)}
    </button>
  );
  const unshown = types.filter((type) => !isShown(type));
  return (
    <div className={styles.others} role="group" aria-label={words.others}>
      {types.filter(isShown).map(button)}
      {unshown.length > 0 && <small aria-hidden>{words.whyNot}</small>}
      {unshown.map(button)}
    </div>
  );
}

function Gap({ emissions, transitions }: NonNullable<Why['gap']>): ReactNode {
  const words = useWhyWording();
  // The parts are rounded first, so that the figures add up as they stand.
  const [emitted, stepped] = [emissions, transitions].map((score) => Math.round(100 * score) / 100) as [
    number,
    number,
  ];
  const total = formatScore(Math.abs(emitted + stepped));
  return (
    <p data-gap>
      {words.gap(emissions + transitions >= 0, total, formatSigned(emitted, 2), formatSigned(stepped, 2))}{' '}
      <small>{words.gapTerms}</small>
    </p>
  );
}
