import type { ReactNode } from 'react';
import { argMax } from '../../../crf/crf.ts';
import type { EmissionShares } from '../../../engine/why/types.ts';
import { formatProbability, formatScore, formatSigned } from '../format.ts';
import { useWording } from '../messages.ts';
import { type Cell, forwardTotal, type Scene } from '../scene.ts';
import { useToolWording } from './messages.ts';
import styles from './parts.module.css';
import { Sums } from './Sums.tsx';

interface Props {
  scene: Scene;
  cell: Cell;
  shares?: EmissionShares;
}

/** A line of a sum. The one named `value` is what the cell shows. */
type Line = [name: string, label: string, figure: string];

/** How a cell came by the number that it shows in the current view. */
export function CellWorking({ scene, cell, shares }: Props): ReactNode {
  const { cell: words, lstm: lstmWords } = useToolWording();
  const { views, givenPins } = useWording();
  const { lattice, table, pins } = scene;
  const { position, tag } = cell;
  const { view } = table;
  const at = (rows: number[][]): number => rows[position]![tag]!;
  const value = at(table.values);
  const peak = table.peaks[position]!;

  function probabilityLines(): Line[] {
    const result: Line = ['value', givenPins(words.probability, pins.length), formatProbability(value)];
    const [before, after, total] = [at(lattice.forward), at(lattice.backward), forwardTotal(lattice)];
    if (before + after === -Infinity) return [result];
    return [
      ['forward', words.upToHere, formatScore(before)],
      ['backward', words.onward, formatScore(after)],
      ['total', words.allPaths(pins.length > 0), formatScore(total)],
      ['log', words.logProbability, formatScore(before + after - total)],
      result,
    ];
  }

  function emissionLines(): Line[] {
    const lines: Line[] = [];
    if (shares) lines.push(['left', lstmWords.left, formatScore(at(shares.left))]);
    if (shares?.right) lines.push(['right', `+ ${lstmWords.right}`, formatScore(at(shares.right))]);
    if (shares) lines.push(['bias', `+ ${lstmWords.bias}`, formatScore(shares.bias[tag]!)]);
    lines.push(['value', `${shares ? '= ' : ''}${lstmWords.emission}`, formatScore(value)]);
    const bonus = at(lattice.bias);
    if (bonus > 0) lines.push(['bonus', words.bonus, formatSigned(bonus, 2)]);
    const highest = argMax(table.values[position]!);
    if (highest !== tag) lines.push(['highest', words.highest(lattice.tags[highest]!), formatScore(peak)]);
    return lines;
  }

  function working(): ReactNode {
    if (view === 'marginals') return <Lines lines={probabilityLines()} />;
    if (view === 'emissions') return <Lines lines={emissionLines()} />;
    if (value === -Infinity) return <Lines lines={[['value', views[view], formatScore(value)]]} />;
    return <Sums scene={scene} recursion={view} cell={cell} />;
  }

  return (
    <>
      <small>{words.titles[view]}</small>
      {working()}
      {table.relative && <small>{words.lessPeak(formatScore(peak), formatScore(value - peak))}</small>}
    </>
  );
}

function Lines({ lines }: { lines: Line[] }): ReactNode {
  return (
    <table className={styles.sums}>
      <tbody>
        {lines.map(([name, label, figure]) => (
          <tr key={name} data-winner={name === 'value' || undefined}>
            <th scope="row">{label}</th>
            <td data-term={name}>{figure}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
