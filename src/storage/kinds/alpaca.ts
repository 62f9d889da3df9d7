import { z } from 'zod';
import type { Recipe } from '../../core/notebook';
import { readAlpaca, type AlpacaRow } from '../../methods/alpaca/data';
import type { DataSource } from '../../data/sources';
import { ALPACA_SETTINGS, TIE_RULE_NAMES, type AlpacaSettings } from '../../methods/alpaca/description.meta';
import type { AlpacaRound, AlpacaSpec } from '../../methods/alpaca/run';
import type { CellFormat } from '../kind';
import { seed, settingsIn } from '../schemas';

export interface AlpacaRunRecipe extends Recipe {
  spec: AlpacaSpec;
}

export interface SweepRecipe extends Recipe {
  settings: AlpacaSettings;
  seeds: number[];
}

const rowsOf = (source: DataSource): Promise<AlpacaRow[]> => readAlpaca((source as { files: Blob[] }).files);

const sweepSpec = z.object({ seeds: z.string(), tieRule: z.enum(TIE_RULE_NAMES).optional() });

export const format: CellFormat = {
  specs: {
    'alpaca-data': z.object({}),
    'alpaca-run': z.object({ seed, settings: settingsIn(ALPACA_SETTINGS) }),
    'alpaca-result': z.object({}),
    'alpaca-sweep': sweepSpec,
    'alpaca-repairs': sweepSpec,
  },
  recipes: {
    async 'alpaca-run'({ data, spec }: AlpacaRunRecipe, { backend, read }, saved: AlpacaRound[]) {
      const { AlpacaRun } = await import('../../methods/alpaca/run');
      const run = new AlpacaRun(backend, await read(data, rowsOf), spec);
      const rounds: AlpacaRound[] = [];
      while (rounds.length < saved.length) rounds.push(await run.next(rounds.at(-1)));
      return rounds;
    },
    async 'alpaca-sweep'({ data, settings, seeds }: SweepRecipe, { backend, read, job }) {
      const { sweepAlpaca } = await import('../../methods/alpaca/sweep');
      return sweepAlpaca(backend, await read(data, rowsOf), settings, seeds, job);
    },
  },
};
