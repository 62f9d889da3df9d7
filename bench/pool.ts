import type { Page } from '@playwright/test';
import { table } from '../src/cli/output';
import type { RunReport } from '../src/engine/run-seeds';
import { forgetReadings, inPage, lab } from './harness';

const ROUNDS = 10;

/** Two runs of different lengths tell a round's time from the time to prepare. */
function onCommandLine(data: string): [prepare: number, round: number] {
  const seconds = (rounds: number): number => {
    forgetReadings();
    return lab<RunReport>('run', 'dynamic-rubric', '--data', data, '--set', `rounds=${rounds}`).seconds;
  };
  const [short, long] = [seconds(1), seconds(ROUNDS + 1)];
  const round = (long - short) / ROUNDS;
  return [short - round, round];
}

async function inThePage(page: Page, title: string): Promise<[prepare: number, round: number]> {
  const timed = async (work: () => Promise<unknown>): Promise<number> => {
    const started = performance.now();
    await work();
    return (performance.now() - started) / 1000;
  };
  const evidence = page.getByTestId('said').first();
  const prepare = await timed(async () => {
    await evidence.waitFor();
    if (title === 'Starter set') return;
    await page.getByRole('radio', { name: title }).check();
    await page.getByRole('button', { name: /^Download/ }).click();
    await page.getByText(`In use: ${title}`).waitFor();
    await evidence.waitFor();
  });
  await page.getByRole('button', { name: 'Remove Fixed rubric' }).click();
  const played = await timed(async () => {
    await page.getByRole('button', { name: 'Skip to the end' }).click();
    await page.getByText(`Round ${ROUNDS} of`).waitFor();
  });
  return [prepare, played / ROUNDS];
}

export async function benchPool(): Promise<void> {
  const rows = [['DynamicRubric, default settings', 'Seconds to prepare', 'Seconds a round']];
  for (const [data, title] of [
    ['starter', 'Starter set'],
    ['alpaca-eval', 'AlpacaEval 2'],
  ]) {
    rows.push([`${data}, command line`, ...onCommandLine(data).map((seconds) => seconds.toFixed(2))]);
    rows.push([
      `${data}, page`,
      ...(await inPage('', (page) => inThePage(page, title))).map((seconds) => seconds.toFixed(2)),
    ]);
  }
  console.log(table(rows));
}
