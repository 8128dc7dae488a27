import { memo, type ReactNode } from 'react';
import { segments } from '../../formats/write/writer.ts';
import { TransitionMap } from '../lattice/tools/TransitionMap.tsx';
import { Note, Section, typeStyle, useTypeName } from '../ui/index.ts';
import { Controls } from './Controls.tsx';
import { Curves } from './Curves.tsx';
import { useMessages } from './messages.ts';
import type { Update } from './protocol.ts';
import { useTraining } from './store.ts';
import styles from './train.module.css';

const HeatMap = memo(TransitionMap);

export function RunView(): ReactNode {
  const t = useMessages();
  const { outline, progress, crf, sample, fault, end } = useTraining();
  if (!outline || !progress) return <Controls />;
  const { plan, counts } = outline;
  const best = progress.epochs[progress.bestEpoch ?? -1];
  const remarks = [
    fault && t.fault(fault),
    counts.dev === 0 && t.nothingHeldOut,
    plan.leftOut.spans > 0 && t.spansLeftOut(plan.leftOut.spans),
    plan.leftOut.sentences > 0 && t.sentencesLeftOut(plan.leftOut.sentences),
    end === 'finished' && best && progress.before && best.f1 < progress.before.f1 && t.worse,
  ];
  return (
    <>
      <Controls />
      {end === 'diverged' && <Note tone="error">{t.divergedAdvice(plan.settings.rate, !!best)}</Note>}
      {remarks.filter(Boolean).map((remark) => (
        <Note key={String(remark)} tone="warning">
          {remark}
        </Note>
      ))}
      <div className={styles.views}>
        <Curves outline={outline} progress={progress} />
        {sample && sample.texts.length > 0 && (
          <Section
            title={sample.step === 0 ? t.sampleBefore : t.sampleAfter(Math.ceil(sample.step / counts.steps))}
          >
            <Sample texts={sample.texts} />
          </Section>
        )}
        <Section title={t.transitions}>{crf && <HeatMap {...crf} />}</Section>
      </div>
    </>
  );
}

function Sample({ texts }: Pick<NonNullable<Update['sample']>, 'texts'>): ReactNode {
  const nameOf = useTypeName();
  return (
    <div className={styles.sample} lang="zh" data-sample>
      {texts.map((tagged, n) => (
        <p key={n}>
          {Array.from(segments(tagged), ({ text, entity }, i) =>
            entity ? (
              <span key={i} style={typeStyle(entity.type)} data-label={nameOf(entity.type)}>
                {text}
              </span>
            ) : (
              text
            ),
          )}
        </p>
      ))}
    </div>
  );
}
