import { pick } from 'es-toolkit';
import { resolveSettings, type SettingValues } from '../../../core/settings';
import { SCORING_SETTINGS } from '../../../methods/adarubric/description.meta';
import { dataKindsOf } from '../../../methods/list.meta';
import { defineCall } from '../../open/call';
import type { Cell } from '../../open/cell';
import { parseFigure } from '../../open/figures';
import { usedModel } from '../../open/output';
import { chosenBackend } from '../../stores/compute';
import { quoteRuns } from '../run/quote';
import type { RunCellSpec } from '../run/spec';
import { segmentsOf } from '../run/variants';

/** AdaRubric's scores of trajectories that came from elsewhere, by a Run cell's first variant. */
export const reportOf = defineCall({
  name: 'report',
  label: 'AdaRubric’s scores',
  call: 'runSeed',
  recipe: 'seed',
  inputs: (spec: RunCellSpec) => ({ ...segmentsOf(spec, spec.variants[0])[0].spec }),
  essentials: ({ settings, ...rest }) => ({
    ...rest,
    settings: resolveSettings(SCORING_SETTINGS, pick(settings as SettingValues, Object.keys(SCORING_SETTINGS))),
  }),
  details: ({ rounds: [{ score }] }) => [`mean score ${score?.toFixed(2) ?? 'unknown'}`],
  ready: ({ state: { data, spec } }) =>
    data?.summary.kind === 'trajectories' && dataKindsOf(spec.variants[0].method).includes('trajectories'),
  quote: async (cell) =>
    quoteRuns(
      [{ title: 'AdaRubric', ...segmentsOf(cell.state.spec, cell.state.spec.variants[0])[0] }],
      cell.requireData().input,
      await chosenBackend('compact'),
    ),
  automatic: () => true,
  isWork: usedModel,
  failed: ({ rounds: [{ unscoredShare }] }) => Boolean(unscoredShare),
});

/** A note's figure where the data are trajectories. Only the first variant scores them, and nothing is trained. */
export function reportFigure(cell: Cell<RunCellSpec>, name: string): number | null | undefined {
  const metrics = reportOf(cell).fresh?.rounds[0];
  if (!metrics) return undefined;
  const { place, metric } = parseFigure(name);
  // Training's name for the same figure.
  const key = metric === 'outcomeAuc' ? 'auc' : metric;
  return place === 0 && Object.hasOwn(metrics, key) ? metrics[key] : null;
}
