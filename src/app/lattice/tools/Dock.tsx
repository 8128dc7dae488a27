import type { ReactNode } from 'react';
import { WhyTool } from '../why/WhyTool.tsx';
import { GreedyTool } from './GreedyTool.tsx';
import { LstmTool } from './LstmTool.tsx';
import { PathsTool } from './PathsTool.tsx';
import { StepsTool } from './StepsTool.tsx';
import type { ToolProps } from './tool.ts';
import { TransitionsTool } from './TransitionsTool.tsx';

const TOOLS = {
  why: WhyTool,
  lstm: LstmTool,
  greedy: GreedyTool,
  transitions: TransitionsTool,
  steps: StepsTool,
  paths: PathsTool,
};

/** The open tool. It starts afresh on each sentence, except that an answer stays until the next is ready. */
export default function Dock(props: ToolProps): ReactNode {
  const name = props.choices.tool!;
  const Tool = TOOLS[name];
  return <Tool key={name === 'why' ? name : props.source.subject} {...props} />;
}
