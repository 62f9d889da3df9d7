import type { DataSpec } from '../../../core/notebook';
import type { CellKind } from '../../open/kinds';

export const kinds: CellKind<DataSpec>[] = [
  {
    name: 'data',
    label: 'Data',
    help: 'Choose a built-in set, a public set or your own files for the cells below.',
    order: 10,
    initial: () => ({ name: 'starter' }),
    load: () => import('./DataCell'),
  },
];
