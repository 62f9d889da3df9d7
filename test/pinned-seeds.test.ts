// Every figure of a few short runs, to the last bit. A change that is meant to move them updates the snapshot with
// `npx vitest run test/pinned-seeds -u`, and says in the changelog that seeds give other results.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lab } from './built';
import { scratch } from './cli';
import { writeFolder } from './tiny-model';

const GAME = 'rounds=2 steps=3 batch=8';
const POOL = `${GAME} adversary=off signals=off`;
const GUARDS = `${POOL} flags=12 steadyRubrics=off`;
const AGENT = 'rounds=2 steps=2 batch=16 warmUpSteps=3';
const LANGUAGE = 'policy=llm rounds=1 steps=1 answerTokens=10 testPrompts=2 groupSize=3';

function figures(method, settings, ...more) {
  const sets = settings.split(' ').flatMap((setting) => ['--set', setting]);
  const { stdout, stderr, status } = lab(['run', method, '--backend', 'cpu', '--json', ...sets, ...more]);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout).runs.flatMap(({ rounds }) => rounds.map((round) => JSON.stringify(round)));
}

test.each([
  ['dynamic-rubric', GAME],
  ['dynamic-rubric', GUARDS],
  ['evorubrics', `${GUARDS} faultPrior=3`],
  ['evolm', `${GUARDS} faultPrior=2`],
  ...['fixed', 'best-fixed', 'oracle'].map((method) => [method, POOL]),
  ['evolm', `${GUARDS} faultPrior=2 pairs=combined twoModels=on updates=2`],
  ['arco', `${AGENT} sparseRounds=1 writerWarmUp=5`],
  ['adarubric', AGENT],
  ['outcome-only', AGENT],
])('%s with %s', (method, settings) => expect(figures(method, settings, '--seeds', '0,7')).toMatchSnapshot());

test('a language model as policy and as writer', async () => {
  const base = ['--base', await writeFolder(join(scratch(), 'tiny'))];
  expect(
    figures('dynamic-rubric', `${LANGUAGE} writer=llm criteria=1 rubrics=2 seesGroup=off`, ...base),
  ).toMatchSnapshot();
});
