// As much of Vitest as the packed suite uses, around its own matchers. Vitest itself cannot be bundled.
import { chai, JestChaiExpect, JestExtend } from '@vitest/expect';
import { spyOn } from '@vitest/spy';
import { format } from 'node:util';

chai.use(JestExtend);
chai.use(JestChaiExpect);

const groupNamed = (name) => ({ name, before: [], children: [], after: [] });
let group = groupNamed('');
const cleanUps = [];

function withEach(declare) {
  const each = (cases) => (title, body) => {
    for (const values of cases.map((values) => (Array.isArray(values) ? values : [values])))
      declare(format(title, ...values.slice(0, title.split('%').length - 1)), () => body(...values));
  };
  return Object.assign(declare, { each });
}

export const describe = withEach((name, declareTests) => {
  const outer = group;
  outer.children.push((group = groupNamed(`${outer.name}${name}: `)));
  declareTests();
  group = outer;
});
export const test = withEach((name, body) => group.children.push({ name: group.name + name, body }));
export const it = test;
export const beforeAll = (hook) => group.before.push(hook);
export const afterAll = (hook) => group.after.push(hook);
export const onTestFinished = (hook) => cleanUps.push(hook);
export const { expect } = chai;
export const vi = { spyOn };

/** Prints the failures and a count, and gives whether all passed. */
export async function runTests() {
  const counts = { passed: 0, failed: 0 };
  async function run({ name, body, before = [], children = [], after = [] }) {
    for (const hook of before) await hook();
    for (const child of children) await run(child);
    for (const hook of after) await hook();
    if (!body) return;
    try {
      await body();
      counts.passed++;
    } catch (error) {
      counts.failed++;
      console.log(`Failed: ${name}\n  ${error.message}`);
    }
    for (const hook of cleanUps.splice(0)) await hook();
  }
  await run(group);
  console.log(`The backend suite: ${counts.passed} passed, ${counts.failed} failed.\n`);
  return counts.failed === 0;
}
