import type { Job } from '../core/job';
import type { RoundRecord } from '../core/run';
import type { Data } from '../data/sources';
import { planOf, type RunSpec } from './plan';
import { Run, type Checkpoint, type Host } from './run';

/** A stretch of a run under one spec. A fork has several; the last has no end. */
export interface Segment {
  spec: RunSpec;
  until?: number;
}

/** A run from its start to round `last`, through each of its forks. */
export async function playSegments(
  host: Host,
  data: Data,
  segments: Segment[],
  { last, ids }: { last: number; ids?: RunSpec['ids'] },
  job: Job,
): Promise<RoundRecord[]> {
  const records: RoundRecord[] = [];
  let checkpoint: Checkpoint | undefined;
  for (const { spec, until = Infinity } of segments) {
    const run = await Run.open(host, data, planOf({ ...spec, ids }), job, checkpoint);
    records.push(...(await run.use(() => run.play(job, Math.min(until, last)))));
    checkpoint = run.last;
  }
  return records;
}
