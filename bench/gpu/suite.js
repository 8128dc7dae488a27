// The tests whose outcome depends on the driver.
import '../../tests/backends/backends.test.ts';
import '../../tests/backends/shapes.test.ts';
import '../../tests/train/webgpu.test.ts';
import { runTests } from './vitest.js';

process.exit((await runTests()) ? 0 : 1);
