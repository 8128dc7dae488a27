import { memo, type ReactNode } from 'react';
import { segments } from '../../formats/write/writer.ts';
import { lowerRate } from '../../train/settings.ts';
import { useLanguage } from '../i18n/index.ts';
import { TransitionMap } from '../lattice/tools/TransitionMap.tsx';
import { wordProblem } from '../problems/index.ts';
import { Note, Section, typeStyle, useTypeName } from '../ui/index.ts';
import { Controls } from './Controls.tsx';
import { Curves } from './Curves.tsx';
import { useMessages } from './messages.ts';
import type { Update } from './protocol.ts';
import { ReportView } from './ReportView.tsx';
import { useTraining } from './store.ts';
import styles from './train.module.css';

const HeatMap = memo(TransitionMap);

export function RunView(): ReactNode {
  const t = useMessages();
  const language = useLanguage((state) => state.language);
  const { outline, progress, crf, sample, notices = [], end, trained, documents = [] } = useTraining();
  if (!outline || !progress) return <Controls />;
  const { plan, counts } = outline;
  const sampleTitle = trained
    ? t.sampleFinal
    : sample?.step
      ? t.sampleAfter(Math.ceil(sample.step / counts.steps))
      : t.sampleBefore;
  return (
    <>
      <Controls />
      {end === 'diverged' && (
        <Note tone="error">{t.divergedAdvice(lowerRate(plan.settings), !!trained)}</Note>
      )}
      {notices.map((notice) => (
        <Note key={notice.message} tone="warning">
          {wordProblem(notice, language)}
        </Note>
      ))}
      {trained && (
        <ReportView
          report={trained.report}
          base={plan.base}
          bytes={trained.file.size}
          documents={documents}
        />
      )}
      <div className={styles.views}>
        <Curves outline={outline} progress={progress} />
        {sample && sample.texts.length > 0 && (
          <Section title={sampleTitle}>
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
