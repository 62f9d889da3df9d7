import type { DataSpec } from '../../../core/notebook';
import type { CellKind } from '../../open/kinds';

export const kinds: CellKind<DataSpec>[] = [
  {
    name: 'data',
    label: 'Data',
    help: 'A built-in or public set, or your own file. The cells below it read it.',
    order: 10,
    initial: () => ({ name: 'starter' }),
    load: () => import('./DataCell'),
  },
];
