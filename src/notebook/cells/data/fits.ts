import { intersection, union } from 'es-toolkit';
import type { CellDoc } from '../../../core/notebook';
import type { SettingValues } from '../../../core/settings';
import type { DataKind } from '../../../data/sources';
import { dataKindsOf, type MethodName } from '../../../methods/list.meta';
import type { CompareSpec } from '../compare/spec';
import type { RunCellSpec } from '../run/spec';

/** A log's answers are trained on by their recorded verdicts, and a pool has none. */
function trainedOn(method: MethodName, { verifier }: SettingValues): DataKind[] {
  return dataKindsOf(method).map((kind) => (kind === 'pool' && verifier === 'recorded' ? 'log' : kind));
}

/** The kinds of data that a cell can work on as it is set up. Undefined for a cell that reads none. */
function kindsReadBy({ kind, spec }: CellDoc): DataKind[] | undefined {
  if (kind === 'run') return trainedOn((spec as RunCellSpec).variants[0].method, (spec as RunCellSpec).shared);
  if (kind === 'compare')
    return trainedOn((spec as CompareSpec).methods[0].method, (spec as CompareSpec).shared).slice(0, 1);
  if (kind === 'monitor') return ['log'];
  if (kind === 'agreement') return ['log', 'trajectories'];
  return ['check', 'update', 'model-tools'].includes(kind) ? ['pool', 'log'] : undefined;
}

/** The kinds that fit all of these cells or, where none does, any of them. Undefined if they read no data. */
export function kindsFitting(readers: CellDoc[]): DataKind[] | undefined {
  const each = readers.map(kindsReadBy).filter((kinds) => kinds !== undefined);
  if (each.length === 0) return undefined;
  const common = each.reduce((left, right) => intersection(left, right));
  return common.length > 0 ? common : each.reduce((left, right) => union(left, right));
}
