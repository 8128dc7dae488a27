import type { ReactNode } from 'react';
import { Section } from '../ui/index.ts';
import { Chart } from './Chart.tsx';
import { useMessages } from './messages.ts';
import type { Update } from './protocol.ts';
import styles from './train.module.css';

const percent = (share: number): string => (100 * share).toFixed(1);
/** The loss is drawn on a log scale, down to this power of ten. */
const LOWEST_POWER = -4;

/** The losses by epoch, and the F1 where the dev set is large enough for one. */
export function Curves({ outline, progress }: Required<Pick<Update, 'outline' | 'progress'>>): ReactNode {
  const t = useMessages();
  const { counts, plan, hasF1 } = outline;
  const { curve, epochs, before, bestEpoch = -1 } = progress;
  const scores = [...(before ? [{ ...before, step: 0 }] : []), ...epochs];
  const best = epochs[bestEpoch];
  const scoredOn = counts.dev > 0 ? t.dev : t.trainingText;

  const lossPoints = (points: { step: number; loss: number }[]) =>
    points.map(({ step, loss }) => ({
      x: step / counts.steps,
      y: Math.max(LOWEST_POWER, Math.log10(loss)),
      text: loss.toFixed(4),
    }));
  const powers = lossPoints([...curve, ...scores]).map(({ y }) => y);
  const [lowest, highest] = [Math.floor(Math.min(-1, ...powers)), Math.ceil(Math.max(0, ...powers))];
  const lossTicks = Array.from({ length: highest - lowest + 1 }, (_, i) => lowest + i);

  const floor = Math.min(0.8, Math.floor(5 * Math.min(1, ...scores.map(({ f1 }) => f1))) / 5);
  const f1Ticks = [0, 1, 2, 3, 4].map((quarter) => floor + (quarter * (1 - floor)) / 4);

  return (
    <>
      <Section title={t.lossTitle}>
        <Chart
          label={t.lossTitle}
          epochs={plan.settings.epochs}
          ticks={lossTicks.map((y) => ({ y, text: (10 ** y).toFixed(Math.max(0, -y)) }))}
          lines={[
            { name: t.whileTraining, tone: 'train', points: lossPoints(curve) },
            { name: scoredOn, tone: 'dev', points: lossPoints(scores) },
          ]}
        />
      </Section>
      {hasF1 && (
        <Section title={t.f1Title}>
          <Chart
            label={t.f1Title}
            epochs={plan.settings.epochs}
            ticks={f1Ticks.map((y) => ({ y, text: (100 * y).toFixed(0) }))}
            lines={[
              {
                name: scoredOn,
                tone: 'dev',
                points: scores.map((score) => ({
                  x: score.step / counts.steps,
                  y: score.f1,
                  text: percent(score.f1),
                  isBest: score === best,
                })),
              },
            ]}
          >
            <span className={styles.scores} role="status">
              {before && (
                <span>
                  {t.before} <b data-score="before">{percent(before.f1)}</b>
                </span>
              )}
              {best && (
                <span title={t.precisionAndRecall(percent(best.precision), percent(best.recall))}>
                  {t.best(bestEpoch + 1)} <b data-score="best">{percent(best.f1)}</b>
                </span>
              )}
            </span>
          </Chart>
        </Section>
      )}
    </>
  );
}
