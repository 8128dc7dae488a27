import { Fragment, useEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import type { GateTrace } from '../../../engine/why/types.ts';
import { wordProblem } from '../../problems/index.ts';
import { Note, Progress, Segmented, typeColour } from '../../ui/index.ts';
import { formatScore } from '../format.ts';
import { useWording } from '../messages.ts';
import type { Cell } from '../scene.ts';
import { useLstm } from '../useLattice.ts';
import styles from './LstmTool.module.css';
import { useToolWording } from './messages.ts';
import { useMarks, type ToolProps } from './tool.ts';

const COLUMN = 26; // pixels
const SHOWN_NUMBERS = 4;
/** How many of the tokens that a side has read are quoted. */
const READ_SHOWN = 7;

/** From a token's vector to its emission: what each direction adds, and the gates along the sentence. */
export function LstmTool({ scene, source, lastCell, mark, showPosition }: ToolProps): ReactNode {
  const words = useToolWording().lstm;
  const { token } = useWording();
  const { lattice, best, scheme } = scene;
  const { lstm, error } = useLstm(source);
  const [wantedLayer, setLayer] = useState<number>();

  // It follows whichever the user last pointed at: a cell of the grid, or a token here.
  const [picked, pick] = useState<{ position: number; since?: Cell }>();
  const pointed = picked && picked.since === lastCell ? undefined : lastCell;
  const position = pointed?.position ?? picked?.position ?? scene.anchor;
  const tags = best.with(position, pointed?.tag ?? best[position]!); // [positions]
  useMarks(
    mark,
    useMemo(() => ({ columns: [position] }), [position]),
  );
  const chart = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const view = chart.current;
    if (view) view.scrollLeft = position * COLUMN - view.clientWidth / 3;
  }, [position, lstm]);

  if (error) return <Note tone="error">{wordProblem(error)}</Note>;
  if (!lstm) return <Progress label={words.loading} />;
  const { vectors, gates, shares } = lstm;
  const layer = wantedLayer ?? gates.length - 1;
  const [text, tag] = [token(lattice.tokens[position]!), tags[position]!];
  const sides = (['left', 'right'] as const).flatMap((side) => {
    const table = shares?.[side];
    return table ? { side, values: tags.map((tag, t) => table[t]![tag]!) } : [];
  });
  const largest = Math.max(1e-9, ...sides.flatMap(({ values }) => values.map(Math.abs)));
  const colours = tags.map((tag) => typeColour(scheme.types[tag]!, 'line'));
  const textOf = (from: number, to: number): string =>
    lattice.tokens
      .slice(Math.max(0, from), to)
      .map(({ text }) => text)
      .join('');
  const read = {
    left: `${position > READ_SHOWN ? '…' : ''}${textOf(position - READ_SHOWN, position + 1)} →`,
    right: `← ${textOf(position, position + 1 + READ_SHOWN)}${position + 1 + READ_SHOWN < tags.length ? '…' : ''}`,
  };
  const line = (
    name: 'left' | 'right' | 'bias' | 'emission',
    sign: string,
    score: number,
    text?: string,
  ): ReactNode => (
    <tr key={name}>
      <th scope="row">
        {sign} {words[name]}
      </th>
      <td lang="zh">{text}</td>
      <td data-term={name}>{formatScore(score)}</td>
    </tr>
  );
  return (
    <>
      <p data-vector>
        {words.vector(text, vectors[position]!.length)}{' '}
        {Array.from(vectors[position]!.subarray(0, SHOWN_NUMBERS), (value) => formatScore(value)).join(', ')},
        …
      </p>
      {shares ? (
        <table className={styles.shares} aria-live="polite" data-shares={position}>
          <caption>{words.shares(text, lattice.tags[tag]!)}</caption>
          <tbody>
            {sides.map(({ side, values }, index) =>
              line(side, index > 0 ? '+' : '', values[position]!, read[side]),
            )}
            {line('bias', '+', shares.bias[tag]!)}
            {line('emission', '=', lattice.emissions[position]![tag]!)}
          </tbody>
        </table>
      ) : (
        <p>{words.notLinear}</p>
      )}
      <div ref={chart} className={styles.chart}>
        <i className={styles.band} style={{ translate: position * COLUMN, width: COLUMN }} />
        <span />
        <div className={styles.tokens}>
          {lattice.tokens.map((each, t) => (
            <button
              key={t}
              type="button"
              style={{ width: COLUMN }}
              aria-pressed={t === position}
              onClick={() => (pick({ position: t, since: lastCell }), showPosition(t))}
            >
              {each.added ? '·' : token(each)}
            </button>
          ))}
        </div>
        {sides.map(({ side, values }) => (
          <Fragment key={side}>
            <span>{words[side]}</span>
            <Bars values={values.map((value) => value / largest)} colours={colours} />
          </Fragment>
        ))}
        {gates[layer]!.map((directionGates, direction) =>
          directionGates.map(({ name, means }) => (
            <Fragment key={`${direction} ${name}`}>
              <span
                title={`${words.directionNames[direction]}: ${words.names[name]}`}
                data-direction={direction}
                data-gate={name}
              >
                {words.directions[direction]} {words.roles[name]} <small>{means[position]!.toFixed(2)}</small>
              </span>
              <Line values={means} />
            </Fragment>
          )),
        )}
      </div>
      <small>
        {shares && words.barsHint} {words.gatesHint} {shares?.right && gates.length > 1 && words.deep}
      </small>
      <details>
        <summary>{words.units(text)}</summary>
        {gates.length > 1 && (
          <Segmented
            label={words.layer}
            value={layer}
            options={gates.map((_, value) => ({ value, label: words.gatesOfLayer(value + 1) }))}
            onChange={setLayer}
          />
        )}
        {gates[layer]!.map((directionGates, direction) => (
          <Units key={direction} gates={directionGates} direction={direction} position={position} />
        ))}
      </details>
    </>
  );
}

const BAR_HEIGHT = 40;
const LINE_HEIGHT = 18;

/** A bar a position, for values from −1 to 1. */
function Bars({ values, colours }: { values: number[]; colours: string[] }): ReactNode {
  const lowest = Math.min(0, ...values);
  const y = (value: number): number => (BAR_HEIGHT - 4) * ((1 - value) / (1 - lowest)) + 2;
  return (
    <svg width={values.length * COLUMN} height={BAR_HEIGHT} aria-hidden>
      <path d={`M0 ${y(0)}h${values.length * COLUMN}`} stroke="var(--line-strong)" />
      {values.map((value, t) => (
        <path key={t} d={`M${(t + 0.5) * COLUMN} ${y(0)}V${y(value)}`} stroke={colours[t]} strokeWidth={10} />
      ))}
    </svg>
  );
}

/** A line over the positions, from its lowest value to its highest. */
function Line({ values }: { values: number[] }): ReactNode {
  const [lowest, highest] = [Math.min(...values), Math.max(...values)];
  const y = (value: number): number => 2 + ((LINE_HEIGHT - 4) * (highest - value)) / (highest - lowest || 1);
  return (
    <svg width={values.length * COLUMN} height={LINE_HEIGHT} aria-hidden>
      <polyline
        points={values.map((value, t) => `${(t + 0.5) * COLUMN},${y(value).toFixed(1)}`).join(' ')}
        fill="none"
        stroke="var(--ink-faint)"
        strokeLinejoin="round"
      />
    </svg>
  );
}

/** One direction's gates at one position: a bar a unit, from shut (0) to open (1). */
function Units({
  gates,
  direction,
  position,
}: {
  gates: GateTrace[];
  direction: number;
  position: number;
}): ReactNode {
  const words = useToolWording().lstm;
  return (
    <table className={styles.units}>
      <caption>{words.directionNames[direction]}</caption>
      <tbody>
        {gates.map(({ name, units }) => {
          const bars = Array.from(units[position]!, (value, unit) => `M${unit} 1h1v${-value.toFixed(3)}h-1z`);
          return (
            <tr key={name}>
              <th scope="row">
                {words.names[name]} <small>{words.roles[name]}</small>
              </th>
              <td>
                <svg viewBox={`0 0 ${bars.length} 1`} preserveAspectRatio="none" aria-hidden>
                  <path d={bars.join('')} fill="var(--neutral)" />
                </svg>
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
