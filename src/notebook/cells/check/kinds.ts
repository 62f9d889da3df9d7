import type { CellKind } from '../../open/kinds';
import type { CheckCellSpec } from './checking';

export const kinds: CellKind<CheckCellSpec>[] = [
  {
    name: 'check',
    label: 'Rubric check',
    help: 'Find out whether your rubric will saturate or be gamed, repair it, and export it.',
    order: 40,
    initial: () => ({ criteria: [], guessed: [], seed: 0, settings: {} }),
    load: () => import('./CheckCell'),
  },
];
