import { z } from 'zod';
import type { AgreementSpec } from '../../analysis/agreement/report.meta';
import { AGREEMENT_CELL_SETTINGS } from '../../analysis/agreement/settings.meta';
import type { Recipe } from '../../core/notebook';
import { readData } from '../../data/sources';
import type { CellFormat } from '../kind';
import { settingsIn } from '../schemas';

export interface AgreementRecipe extends Recipe {
  spec: AgreementSpec;
}

export const format: CellFormat = {
  specs: {
    agreement: z.object({
      reference: z.string().optional(),
      judge: z.string().optional(),
      people: z.record(z.string(), z.boolean()).optional(),
      ownName: z.string().optional(),
      settings: settingsIn(AGREEMENT_CELL_SETTINGS),
    }),
  },
  recipes: {
    async agreement({ data, spec }: AgreementRecipe, { read, job }) {
      const { abridged, reportAgreement } = await import('../../analysis/agreement/agreement');
      const { judgedLog } = await import('../../analysis/agreement/steps');
      return abridged(await reportAgreement(judgedLog(await read(data, readData)), spec, job));
    },
  },
};
