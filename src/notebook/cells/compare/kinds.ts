import type { CellKind } from '../../open/kinds';
import { firstComparison, type CompareSpec } from './spec';

export const kinds: CellKind<CompareSpec>[] = [
  {
    name: 'compare',
    label: 'Compare',
    help: 'Compare methods and settings over many seeds, with paired 95% intervals.',
    order: 30,
    initial: (data) => ({ ...firstComparison(data?.summary), seeds: '0-2' }),
    load: () => import('./CompareCell'),
  },
];
