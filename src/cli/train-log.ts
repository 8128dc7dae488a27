import { SingleBar } from 'cli-progress';
import { parameterCount } from '../model/weights.ts';
import { count } from '../train/problems.ts';
import { type Evaluation, hasF1, type Progress, type Run, stepsPerEpoch, totalSteps } from '../train/run.ts';
import { openEventFile, type ScalarWriter } from './tensorboard.ts';
import { BAR_STYLE, escapeControls } from './terminal.ts';
import { percent } from './train-report.ts';

const clock = (seconds: number): string =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, '0')}`;

/** Tells how a run goes: on standard error, with a bar on a terminal, and to TensorBoard. */
export class TrainingLog {
  private readonly bar = new SingleBar({
    format: '{bar} {percentage}% · {status}',
    ...BAR_STYLE,
  });
  private run!: Run;
  private shown!: Progress;
  private events?: ScalarWriter;
  private saidAt = 0;

  constructor(private readonly tensorboard: string | undefined) {}

  begin(run: Run, backend: string): void {
    const { plan, model, sentences, progress } = run;
    [this.run, this.shown] = [run, progress];
    if (this.tensorboard !== undefined) this.events = openEventFile(this.tensorboard);
    const { epochs, batchSize, rate } = plan.settings;
    const lines = [
      `${plan.base ? `Fine-tuning ${plan.base}` : 'Training'} on ${count(sentences.train.length, 'sentence')}, with ${sentences.dev.length.toLocaleString('en')} for dev, on ${backend}`,
      `${count(model.tags.length, 'tag')}, ${count(model.vocabulary.size, 'token')}, ${count(parameterCount(model), 'parameter')}; ${count(epochs, 'epoch')}, batches of ${batchSize}, rate ${rate}`,
      plan.base &&
        `New: ${count(plan.newTokens, 'token')}, and ${plan.newTypes.length ? `the types ${plan.newTypes.join(', ')}` : 'no types'}`,
      plan.droppedTypes.length > 0 && `Dropped: the types ${plan.droppedTypes.join(', ')}`,
      !sentences.dev.length &&
        'Every sentence is trained on, so there is no dev F1, and the last epoch is kept',
      progress.step > 0 && `Resuming from step ${progress.step} of ${totalSteps(run)}`,
    ];
    for (const line of lines) if (line) this.say(line);
    this.bar.start(totalSteps(run), progress.step, { status: 'starting' });
  }

  update(progress: Progress, secondsLeft?: number): void {
    const { step, curve, epochs, before, bestEpoch } = progress;
    const perEpoch = stepsPerEpoch(this.run);
    const epochAt = (at: number) => `epoch ${Math.ceil(at / perEpoch)}/${this.run.plan.settings.epochs}`;
    const hasDev = this.run.sentences.dev.length > 0;
    const scores = ({ loss, f1 }: Evaluation) =>
      `${hasDev ? 'dev' : 'train'} loss ${loss.toFixed(4)}${hasF1(this.run) ? ` · dev F1 ${percent(f1)}` : ''}`;

    if (before && !this.shown.before) {
      this.say(`before · ${scores(before)}`);
      this.record(0, before);
    }
    for (const point of curve.slice(this.shown.curve.length))
      this.events?.(point.step, { 'loss/train': point.loss });
    epochs.forEach((epoch, index) => {
      if (index < this.shown.epochs.length) return;
      const points = curve.filter((point) => point.step > epoch.step - perEpoch && point.step <= epoch.step);
      const loss = points.reduce((sum, point) => sum + point.loss, 0) / points.length;
      const parts = [epochAt(epoch.step), points.length > 0 && `loss ${loss.toFixed(4)}`, scores(epoch)];
      this.say(
        [...parts, clock(progress.seconds), hasDev && index === bestEpoch && 'best']
          .filter(Boolean)
          .join(' · '),
      );
      this.record(epoch.step, epoch);
    });
    this.shown = progress;

    const status = [
      epochAt(Math.max(step, 1)),
      progress.trend && `loss ${progress.trend.recent.toFixed(4)}`,
      secondsLeft !== undefined && `${clock(secondsLeft)} left`,
    ];
    const line = status.filter(Boolean).join(' · ');
    this.bar.update(step, { status: line });
    // A log has no bar, so it gets a line when it has been quiet for a minute.
    if (!this.bar.isActive && Date.now() - this.saidAt > 60_000) this.say(line);
  }

  say(line: string): void {
    this.saidAt = Date.now();
    process.stderr.write(`${this.bar.isActive ? '\r\x1b[K' : ''}${escapeControls(line)}\n`);
  }

  close(): void {
    this.bar.stop();
  }

  private record(step: number, { loss, precision, recall, f1 }: Evaluation): void {
    if (this.run.sentences.dev.length > 0) this.events?.(step, { 'loss/dev': loss });
    if (hasF1(this.run))
      this.events?.(step, { 'dev/precision': precision, 'dev/recall': recall, 'dev/f1': f1 });
  }
}
