import { createJob } from '../src/core/job';
import { Random } from '../src/core/random';
import { planOf } from '../src/engine/plan';
import { Run } from '../src/engine/run';
import { splitPool } from '../src/environments/answer-pool/split';
import { starterPool } from '../src/data/starter/compose';
import { dataKindsOf, METHOD_NAMES } from '../src/methods/list.meta';
import { NO_SERVICES } from '../src/models/services';
import { Group } from '../src/rubric/text/group';
import { Answer, Prompt } from '../src/rubric/text/reading';

export const methodsFor = (kind) => METHOD_NAMES.filter((name) => dataKindsOf(name).includes(kind));

export const starter = await starterPool();
export const small = { ...starter, rows: starter.rows.slice(0, 30) };

/** A short run's spec. */
export const specOf = (method, settings = {}, more = {}) => ({
  method,
  seed: 3,
  settings: { steps: 4, batch: 8, ...settings },
  ...more,
});
export const splitFor = (spec, pool = small) => splitPool(pool, planOf(spec), createJob());

export const openRun = (
  backend,
  spec,
  {
    pool = small,
    data = { kind: 'pool', ...pool },
    from = undefined,
    services = NO_SERVICES,
    recordsSteps = false,
  } = {},
) => Run.open({ backend, services, recordsSteps }, data, planOf(spec), createJob(), from);

/** The finished rounds from the start, or from a checkpoint, up to round `last`. */
export async function train(backend, spec, last, more = {}) {
  const rounds = [];
  const run = await openRun(backend, spec, more);
  await run.use(() => run.play(createJob(), last, (finished) => rounds.push(finished)));
  return rounds;
}

/** A saved network's weights, end to end. */
export const weightsOf = ({ tensors }) => Object.values(tensors).flatMap(({ values }) => [...values]);

export function groupOf(prompt: string, ...texts: string[]) {
  const read = new Prompt(prompt);
  return new Group(
    read,
    texts.map((text) => new Answer(read, text)),
  );
}

/** The pool with labels, and sources, shuffled within each prompt on one side of the split. */
export async function shuffled(spec, sides) {
  const split = await splitFor(spec);
  const ids = new Set(sides.flatMap((side) => split[side].map(({ task }) => task.id)));
  const rows = small.rows.map((row, id) => {
    const others = new Random(id).sample(row.responses);
    return ids.has(id) ? { ...row, responses: row.responses.map(({ text }, i) => ({ ...others[i], text })) } : row;
  });
  return { ...small, rows };
}
