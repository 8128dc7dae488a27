import { useEffect, useEffectEvent, useMemo, useState, type ReactNode } from 'react';
import type { Lattice } from '../../../engine/types.ts';
import type { Question, Why } from '../../../engine/why/types.ts';
import { sameRange } from '../../../text/ranges.ts';
import { wordProblem } from '../../problems/index.ts';
import { Note, typeStyle } from '../../ui/index.ts';
import { formatScore, shorten } from '../format.ts';
import { DOUBTFUL, indicesOf, type Marks, positionsIn } from '../scene.ts';
import { useMarks, type ToolProps } from '../tools/tool.ts';
import { useLattice } from '../useLattice.ts';
import { answerSentences } from './answer.ts';
import { Effects, EveryInput } from './Effects.tsx';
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
        onAsk={(question) => change({ asked: { subject: source.subject, question } })}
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
  onAsk(question: Question): void;
}

function Answer({ lattice, types, onAsk }: AnswerProps): ReactNode {
  const words = useWhyWording();
  const why = lattice.why!;
  const { start, end, text, names } = why.asked;
  const type = names[0]?.type ?? null;
  const isShown = (type: string | null): boolean => holds(lattice.paths[0]!.entities, { start, end, type });
  const others = types.filter((other) => other !== type);
  return (
    <>
      <h3>{words.title(shorten(text, 16), type, isShown(type))}</h3>
      <p className={styles.answer} role="status" data-answer>
        {answerSentences(why, isShown(type), words).join(words.betweenSentences)}
      </p>
      <div className={styles.others} role="group" aria-label={words.others}>
        {others.length <= MOST_BUTTONS ? (
          others.map((other) => (
            <button
              key={other}
              type="button"
              style={other === null ? undefined : typeStyle(other)}
              onClick={() => onAsk({ start, end, type: other })}
            >
              {words.option(other, isShown(other))}
            </button>
          ))
        ) : (
          <select
            aria-label={words.others}
            value=""
            onChange={({ target }) => onAsk({ start, end, type: others[Number(target.value)]! })}
          >
            <option value="">{words.others}</option>
            {others.map((other, index) => (
              <option key={other} value={index}>
                {words.option(other, isShown(other))}
              </option>
            ))}
          </select>
        )}
      </div>
      {why.inputs.length > 0 && <Effects tokens={lattice.tokens} why={why} />}
      {why.gap && <Gap {...why.gap} />}
      {why.inputs.length > 0 && <EveryInput why={why} />}
    </>
  );
}

function Gap({ emissions, transitions }: NonNullable<Why['gap']>): ReactNode {
  const words = useWhyWording();
  const total = emissions + transitions;
  const [whole, ...parts] = [total, emissions, transitions].map((score) =>
    formatScore(total < 0 ? -score : score),
  );
  return <p data-gap>{words.gap(total >= 0, whole!, parts[0]!, parts[1]!)}</p>;
}
