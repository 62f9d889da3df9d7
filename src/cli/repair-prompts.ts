import type { Audit } from '../analysis/check/audit/evidence';
import type { CheckSpec } from '../analysis/check/setup';
import * as words from '../analysis/repair/per-prompt/report.meta';
import { beforeAndAfterRows } from '../analysis/repair/text.meta';
import { count } from '../core/format';
import { createJob } from '../core/job';
import { toJson } from '../core/json';
import { Refusal } from '../core/refusal';
import type { Data } from '../data/data';
import type { FileBytes } from '../data/logs/bytes';
import { describeCost } from '../engine/cost.meta';
import { needsLanguageModel } from '../models/kinds.meta';
import type { Cost } from '../models/llm/model';
import { NO_SERVICES, type Services } from '../models/services';
import type { TrackProgress } from './check-options';
import { listFindings } from './check-text';
import type { WriteOut } from './out-file';
import { printable, table } from './output';
import { judgingIn, type ServerOptions } from './server-options';

// `lab repair` where each prompt has a rubric of its own.

export interface RepairOptions {
  accept?: string;
  into?: string;
  estimate?: boolean;
  json?: boolean;
  out?: string;
}

export function acceptedKinds(accept?: string): words.EditKind[] | undefined {
  if (accept === undefined) return undefined;
  if (accept === 'all') return words.EDIT_KIND_NAMES;
  const kinds = accept.split(',');
  if (kinds.some((kind) => !Object.hasOwn(words.EDIT_KINDS, kind)))
    throw new Refusal(
      `When each prompt has its own rubric, --accept takes all, or some of ${words.EDIT_KIND_NAMES.join(',')}, not "${accept}".`,
    );
  return words.EDIT_KIND_NAMES.filter((kind) => kinds.includes(kind));
}

/** The most that rewording can take, found with a model that only counts. */
export async function costOfRewording(audit: Audit, spec: CheckSpec, options: ServerOptions): Promise<Cost> {
  const { language, spent } = (await import('../models/llm/counting')).countingModel(createJob(), judgingIn(options));
  const { rewordingsOf } = await import('../analysis/repair/per-prompt/repair');
  await rewordingsOf(audit, spec, { ...NO_SERVICES, language });
  return spent;
}

export const describeRewordingCost = (cost: Cost): string =>
  `Rewording takes up to about ${describeCost(cost)}. What is cached is not asked again.`;

/** Empty unless a model judges the attacks. */
export const describeAttackCost = ({ settings: { verifier, budget } }: CheckSpec): string =>
  needsLanguageModel({ verifier })
    ? `The red team makes at most ${count(Number(budget))} calls before the edits, and as many after; --set budget=… changes that.`
    : '';

export async function repairEachPrompt(
  {
    data,
    audit,
    spec,
    files,
    into,
  }: { data: Data; audit: Audit; spec: CheckSpec; files: FileBytes[]; into?: FileBytes },
  options: RepairOptions,
  { services, track, write }: { services: Services; track: TrackProgress; write: WriteOut },
): Promise<void> {
  const { repairedData } = await import('../analysis/repair/per-prompt/repair');
  const { repairAndAttack } = await import('../analysis/repair/per-prompt/red-team');
  const chosen = acceptedKinds(options.accept);
  const report = await track('Repairing', (job) =>
    repairAndAttack({ data, audit, spec, accepted: chosen }, services, job),
  );
  const { redTeam, noRedTeam } = report;
  const accepted = chosen ?? words.recommendedKinds(report);
  const { columns, lines } = words.repairLines(report);
  const rows = lines.map(({ label, kind, cells }) =>
    kind ? [`${kind}: ${label}`, ...cells, accepted.includes(kind) ? 'Yes' : 'No'] : [`  ${label}`, ...cells, ''],
  );
  const text = [
    words.describePromptRepair(report, accepted),
    table([['Edit', ...columns, 'Accepted'], ...rows]),
    ...report.rewordings.map(words.describeRewording).map(printable),
    ...(redTeam || noRedTeam ? [printable(words.describeAttackOnRepair(report))] : []),
    ...(redTeam ? [table(beforeAndAfterRows(redTeam)), listFindings(redTeam.after.findings)] : []),
    [
      'To choose the edits yourself, list them as in --accept pause,merge.',
      ...(spec.settings.proposer === 'none' ? ['--set proposer=server lets a model reword criteria.'] : []),
      ...(noRedTeam === words.RECORDED_ONLY ? ['--set verifier=server gives the red team a judge.'] : []),
      ...(options.out ? [] : ['--out FILE writes the repaired data set.']),
    ].join(' '),
  ];
  const { callsSaved, orderKept } = report.heldOut.with[words.keyOfKinds(accepted)];
  console.log(
    options.json ? toJson({ accepted, callsSaved, orderKept: orderKept?.mean ?? null, ...report }) : text.join('\n\n'),
  );
  if (!options.out) return;

  const repaired = await repairedData(audit, report, accepted, files, into);
  await write(repaired.pieces);
  console.error([`Wrote ${options.out}.`, ...repaired.notes()].join(' '));
}
