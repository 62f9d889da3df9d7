import { range } from 'es-toolkit';
import { newId } from '../../../core/notebook';
import { identitiesFor } from '../../stores/models';
import { checkpointName } from './access';
import type { Runner } from './runner';
import type { VariantSpec } from './spec';
import { variantAt, variantKey, type Variant, type VariantRun } from './variants';

export interface ForkPlan extends Pick<VariantSpec, 'settings' | 'edits'> {
  /** The same in words. */
  changes: string[];
  /** A new length for every run in the cell. */
  rounds?: number;
}

/** Continues `parent` from the end of `round` under other settings or edits, beside it. */
export async function forkRun(runner: Runner, parent: Variant, round: number, plan: ForkPlan): Promise<void> {
  const { cell, playback } = runner;
  const { settings, edits, changes, rounds } = plan;
  const source = parent.run as VariantRun;
  const history = await Promise.all(
    range(round).map((earlier) => cell.attachment(parent.resultKey, checkpointName(source, earlier))),
  );
  history.push(await runner.checkpoint(parent, round));
  const { spec } = cell.state;
  let number = 1;
  while (runner.variants.some(({ title }) => title === `Fork ${number}`)) number++;
  const { segments, written: inherited } = variantAt(parent, round);
  const before = segments.map((segment) => ({ spec: segment.spec, until: Math.min(round, segment.until ?? round) }));
  const fork = { title: `Fork ${number}`, changes: [`${parent.title} until round ${round}`, ...changes], before };
  const written = { ...inherited, settings: { ...inherited.settings, ...settings }, edits, fork };
  const key = variantKey(spec, written);
  const isFork = (variant: Variant): boolean => variant.key === key;
  if (!runner.variants.some(isFork))
    cell.change({ variants: [...spec.variants, written], shared: { ...spec.shared, ...(rounds && { rounds }) } });
  const { resultKey, run: earlier, segments: planned } = runner.variants.find(isFork) as Variant;
  if (!earlier) {
    runner.interrupt();
    const recipe = { ...source.recipe, id: newId(), segments: planned };
    const models = { ...identitiesFor(planned[before.length].spec.settings), ...source.models };
    const run = { ...source, label: fork.title, recipe, models, figures: parent.records.slice(0, round + 1) };
    runner.output.save(resultKey, run);
    history.forEach((checkpoint, at) => checkpoint && cell.attach(resultKey, checkpointName(run, at), checkpoint));
  }
  runner.store.setState({ focus: runner.variants.findIndex(isFork) });
  playback.getState().seek(round);
  playback.getState().play();
}
