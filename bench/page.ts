// Measures one row. The runner loads the page afresh for each.
import type { Network } from '../src/backends/backend.ts';
import { runNetwork } from '../src/backends/probe.ts';
import { browserGpu, createBackend } from '../src/backends/select.ts';
import { relativeError, timeInterleaved, TOLERANCE, tuneNow } from '../src/benchmark/measure.ts';
import { createPeer, formsOf, type Peer } from './peer.ts';
import type { Contender } from './protocol.ts';
import { workloadOf, type Workload } from './workloads.ts';

/** The peer's int8 LSTM also rounds its inputs and states to 8 bits. */
const INT8_TOLERANCE = 0.1;

/** The peer in the fastest of its forms. */
async function fastestPeer(provider: Contender, workload: Workload): Promise<Peer> {
  const peers: Peer[] = [];
  for (const form of formsOf(provider, workload)) peers.push(await createPeer(provider, workload, form));
  if (peers.length === 1) return peers[0]!;
  const times = (
    await timeInterleaved(
      peers.map(({ run }) => run),
      0,
    )
  ).map(({ best }) => best);
  return peers[times.indexOf(Math.min(...times))]!;
}

/** A race counts only if both sides compute the same thing. */
async function differenceFrom(peer: Peer, network: Network): Promise<number> {
  let difference = 0;
  for (const [index, theirs] of (await peer.emissions()).entries()) {
    const { emissions } = await runNetwork(network, peer.batches[index]!, ['emissions']);
    difference = Math.max(difference, relativeError(emissions, theirs));
  }
  if (!(difference <= (peer.form.int8 ? INT8_TOLERANCE : TOLERANCE)))
    throw new Error(`The emissions differ from the peer's by ${difference} of their scale.`);
  return difference;
}

globalThis.measure = async (request) => {
  const workload = await workloadOf(request);
  const backend = await createBackend(request.backend, browserGpu);
  const tiling = await tuneNow(backend, workload.model);
  const network = await backend.load(workload.model, tiling);
  const peer = request.withPeer ? await fastestPeer(request.backend, workload) : undefined;
  const difference = peer ? await differenceFrom(peer, network) : 0;
  const tasks = [await workload.start(network, backend.name, tiling), ...(peer ? [peer.run] : [])];
  const timings = await timeInterleaved(tasks, 1000 * request.seconds);
  const [ours, theirs] = timings.map((timing) => (1000 * workload.characters) / timing[request.statistic]);
  return {
    device: backend.device,
    ours: ours!,
    peer: peer && { version: peer.version, speed: theirs!, difference, form: peer.form },
  };
};
