import type { Wordings } from '../../errors.ts';

export default {
  uncheckedRemoved: () => '--keep-unchecked keeps them.',
} satisfies Wordings;
