import type { CellKind } from '../../open/kinds';
import type { ToolsSpec } from './ModelToolsCell';

export const kinds: [CellKind<object>, CellKind<ToolsSpec>] = [
  {
    name: 'models',
    label: 'Models',
    help: 'Set up a sentence encoder, a language model or a server. The set-up is saved in this browser, not in the notebook.',
    order: 60,
    initial: () => ({}),
    load: async () => ({ View: (await import('./ModelsCell')).ModelsCell }),
  },
  {
    name: 'model-tools',
    label: 'Judge',
    help: 'Test a language model as a judge, or have it write new answers to your prompts.',
    order: 61,
    initial: () => ({ settings: {} }),
    load: () => import('./ModelToolsCell'),
  },
];
