// What the runner in Node and the page in Chromium say to each other.
export const CONTENDERS = ['webgpu', 'wasm'] as const;
export type Contender = (typeof CONTENDERS)[number];

export const WORKLOADS = {
  single: '1 sentence',
  batch: '64 sentences',
  large: '2 × 256 units',
  tags: '150 tags',
  corpus: 'Real lengths',
  bundled: 'Bundled model, text to entities',
} as const;
export type WorkloadName = keyof typeof WORKLOADS;

export interface Request {
  backend: Contender;
  workload: WorkloadName;
  /** Replaces the built-in text and lengths. */
  sentences?: string[];
  seconds: number;
  statistic: 'median' | 'best';
  withPeer: boolean;
}

/** One way for the peer to run a workload. */
export interface PeerForm {
  int8: boolean;
  /** It pads, so it gets sentences of similar lengths together, this many at a time. */
  groupSize: number;
}

/** Speeds are in characters a second. */
export interface Result {
  device: string;
  ours: number;
  peer?: { version: string; speed: number; difference: number; form: PeerForm };
}

declare global {
  var measure: (request: Request) => Promise<Result>;
}
