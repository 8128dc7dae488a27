import { browserGpu } from '../backends/select.ts';
import { serveEngine } from '../engine/remote.ts';

serveEngine(browserGpu);
