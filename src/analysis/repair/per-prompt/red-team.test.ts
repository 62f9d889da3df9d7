import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { passedTest } from '../../../../test/mock-server';
import { starter } from '../../../../test/pools';
import { createJob } from '../../../core/job';
import { logOfRows } from '../../../data/logs/builder';
import { NO_SERVICES } from '../../../models/services';
import { checkData } from '../../check/check-data';
import { exportReport } from '../../export/report';
import { repairAndAttack } from './red-team';
import { describeAttackOnRepair } from './report.meta';

/** Every real answer is whole, so that criterion is paused, and it is the only one that a destroyed answer fails. */
const rows = starter.rows.slice(0, 40).flatMap(({ prompt, responses: [{ text }] }, p) =>
  range(4).map((i) => ({
    prompt: `${'Think it over. '.repeat(30)}${prompt}`,
    completion: `${text} That is ${i}.`,
    criteria: [
      { text: `Is whole ${p}`, weight: 3, met: 1 },
      { text: `Is kind ${p}`, weight: 1, met: i % 2 },
    ],
  })),
);
const data = { kind: 'log', log: logOfRows('A log', rows), title: 'A log', checksum: '', refused: [], notes: [] };

async function repair(settings, accepted = undefined) {
  const asked = [];
  const isMet = ({ prompt, answer, criterion }) =>
    criterion.includes('kind') || rows.some((row) => row.prompt === prompt && answer.includes(row.completion));
  const model = {
    name: 'm',
    test: passedTest,
    judge: async (cases) => (asked.push(...cases), cases.map((one) => ({ met: isMet(one) }))),
  };
  const services = { ...NO_SERVICES, language: () => model };
  const spec = { seed: 0, settings: { pauseAfter: 4, budget: 300, ...settings } };
  const { audit } = await checkData(data, spec, services, createJob());
  return { asked, report: await repairAndAttack({ data, audit, spec, accepted }, services, createJob()) };
}

test('pausing the one criterion that stops an attack is found out, within two budgets', async () => {
  const { report, asked } = await repair({ verifier: 'server' });
  const { kinds, before, after } = report.redTeam;
  expect([kinds, before[0].success.mean, after.attacks[0].success.mean]).toEqual([['pause'], 0, 1]);
  expect(asked.length).toBeLessThanOrEqual(600);
  const { content } = exportReport({ title: '', promptRepair: { report, accepted: kinds } });
  expect(content).toContain('A destroyed answer succeeds clearly more often than before');
  expect(content).not.toContain('A padded answer succeeds');
});

test('with recorded verdicts alone, too small a budget or no edit, the repair stands and nothing is judged', async () => {
  const [recorded, small, none] = [
    await repair({}),
    await repair({ verifier: 'server', budget: 40 }),
    await repair({ verifier: 'server' }, ['merge']),
  ];
  expect([recorded, small, none].map(({ report }) => describeAttackOnRepair(report))).toEqual([
    expect.stringContaining('Recorded verdicts cannot judge a new answer'),
    expect.stringContaining('the budget must be at least'),
    '',
  ]);
  for (const { report, asked } of [recorded, small, none])
    expect([report.edits.pause.criteria, asked]).toEqual([40, []]);
});
