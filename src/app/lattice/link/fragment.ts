// A link holds everything after its #, which browsers send to no server.
import type { Pin } from '../../../engine/types.ts';
import type { Range } from '../../../text/ranges.ts';
import { type LatticeChoices, TOOLS, VIEWS } from '../store.ts';
import type { View as Task } from '../../models/store.ts';

const TASKS: readonly Task[] = ['entities', 'words', 'partsOfSpeech'];

export interface LinkedSentence extends Pick<LatticeChoices, 'view' | 'tool' | 'enforceScheme'> {
  text: string;
  task: Task;
  pins: readonly Pin[];
  focus?: Range;
  /** The type that was asked about the focus; null for no name. */
  asked?: string | null;
}

export function fragmentOf({
  text,
  task,
  view,
  tool,
  enforceScheme,
  pins,
  focus,
  asked,
}: LinkedSentence): string {
  const fields = new URLSearchParams({ text, view });
  if (task !== 'entities') fields.set('task', task);
  if (tool) fields.set('tool', tool);
  if (enforceScheme) fields.set('enforce', '');
  for (const { position, tag } of pins) fields.append('pin', `${position}-${tag}`);
  if (focus) fields.set('focus', `${focus.start}-${focus.end}`);
  if (asked !== undefined) fields.set('asked', asked ?? '');
  return `#${fields}`;
}

/** Undefined if the fragment holds no sentence. A field that cannot be read is left out. */
export function readFragment(fragment: string): LinkedSentence | undefined {
  const fields = new URLSearchParams(fragment.slice(1));
  const text = fields.get('text');
  if (!text) return undefined;
  const oneOf = <Name>(field: string, names: readonly Name[]): Name | undefined =>
    names.find((name) => name === fields.get(field));
  const pins = fields.getAll('pin').flatMap((pin) => {
    const [, position, tag] = /^(\d+)-(.+)$/s.exec(pin) ?? [];
    return tag ? { position: Number(position), tag } : [];
  });
  const [start = 0, end = 0] =
    /^(\d+)-(\d+)$/
      .exec(fields.get('focus') ?? '')
      ?.slice(1)
      .map(Number) ?? [];
  return {
    text,
    task: oneOf('task', TASKS) ?? 'entities',
    view: oneOf('view', VIEWS) ?? VIEWS[0],
    tool: oneOf('tool', TOOLS),
    enforceScheme: fields.has('enforce'),
    pins,
    focus: start < end && end <= [...text].length ? { start, end } : undefined,
    asked: fields.has('asked') ? fields.get('asked') || null : undefined,
  };
}
