import type { DataInput } from '../../../../workers/pool';
import type { BackendName } from '../../../core/backends';
import { byteSize, count, duration } from '../../../core/format';
import type { LanguageCost } from '../../../core/language-cost';
import { sum } from '../../../core/statistics';
import { describeEstimate } from '../../../engine/cost.meta';
import type { RunSpec } from '../../../engine/plan';
import { modelsNeeded, needsLanguageModel } from '../../../models/kinds.meta';
import { BACKEND_LABELS } from '../../controls/Provenance';
import type { Quote } from '../../open/output';
import { labOn } from '../../stores/compute';
import { currentJudging, useModels } from '../../stores/models';

/** What some runs would take of a judge, and of this device if they train a language model. `times` is how often each runs. */
export async function quoteRuns(
  runs: { title: string; spec: RunSpec }[],
  data: DataInput,
  backend: BackendName,
  times = 1,
): Promise<Quote> {
  const lab = await labOn(backend);
  const { model, offer } = useModels.getState().base;
  const trained = model ?? offer?.plan.config;
  const [lines, costs]: [string[], LanguageCost[]] = [[], []];
  // In turn, since training is timed on the device.
  for (const { title, spec } of runs) {
    if (needsLanguageModel(spec.settings)) {
      const estimate = describeEstimate(
        await lab.call('estimate', { data, spec, models: {}, judging: currentJudging() }),
      );
      lines.push(`${title}${times > 1 ? `, for each of ${count(times)} runs` : ''}: ${estimate}`);
    }
    if (modelsNeeded(spec.settings).base && trained)
      costs.push(await lab.call('languageCost', { data, spec, model: trained }));
  }
  if (costs.length === 0) {
    const unsized = runs.some(({ spec }) => modelsNeeded(spec.settings).base);
    const advice = unsized
      ? 'Check the model’s size to learn the download, the memory and the time that this takes on this device.'
      : 'Fewer steps, fewer prompts a step and smaller groups all cost less.';
    return { lines: [...lines, advice] };
  }
  const most = (name: keyof LanguageCost): number => Math.max(...costs.map((cost) => cost[name]));
  const tiles = [
    [
      'Download',
      offer ? byteSize(offer.bytes) : 'None',
      offer ? 'Once. It stays in this browser.' : 'The model is here already.',
    ],
    ['Memory', byteSize(most('bytes')), 'Runs that train the same blocks share the model.'],
    ['A step', duration(most('stepSeconds')), `Timed just now, on the ${BACKEND_LABELS[backend]} back end.`],
    [
      `All ${runs[0].spec.settings.rounds} rounds`,
      duration(times * sum(costs.map(({ runSeconds }) => runSeconds))),
      'Less if answers end early. You can stop, and go on later.',
    ],
  ].map(([label, value, help]) => ({ label, value, help }));
  return { lines: [...lines, 'Shorter answers, fewer prompts a step and fewer trained blocks all cost less.'], tiles };
}
