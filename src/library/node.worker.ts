import { parentPort } from 'node:worker_threads';
import { serveEngine } from '../engine/remote.ts';
import { endpointOf, nodePlatform } from './node-platform.ts';

serveEngine(nodePlatform.gpu, endpointOf(parentPort!));
