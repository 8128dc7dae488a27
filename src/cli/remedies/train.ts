import type { Wordings } from '../../errors.ts';

export default {
  correctionsNeedModel: () => 'Name the model that was corrected with --from.',
  noTypesLeft: () => 'Leave out --only-my-types.',
  cannotDropTypes: () => 'Leave out --only-my-types.',
  diverged: ({ lowerRate }: { lowerRate: number }) => `Try a lower rate, such as --rate ${lowerRate}.`,
  lookalike: ({ type, oldType }: { type: string; oldType: string }) =>
    `If they are the same, stop and give --types a map with "${type}": "${oldType}", and each other type as itself.`,
  noOtherText: () => 'With --corrections, the records that have none serve as that text.',
} satisfies Wordings;
