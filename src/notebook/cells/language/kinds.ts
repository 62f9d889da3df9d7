import type { CellKind } from '../../open/kinds';

export const kinds: CellKind<object>[] = [
  {
    name: 'recording',
    label: 'Recorded run',
    help: 'A real language model trained under a fixed rubric and under DynamicRubric. It needs no download.',
    order: 95,
    initial: () => ({}),
    load: () => import('./RecordingCell'),
  },
];
