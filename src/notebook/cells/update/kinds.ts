import type { CellKind } from '../../open/kinds';
import type { UpdateCellSpec } from './UpdateCell';

export const kinds: CellKind<UpdateCellSpec>[] = [
  {
    name: 'update',
    label: 'One update',
    help: 'A single GRPO update on one prompt, with all its numbers.',
    order: 55,
    initial: () => ({ seed: 0, settings: {} }),
    load: () => import('./UpdateCell'),
  },
];
