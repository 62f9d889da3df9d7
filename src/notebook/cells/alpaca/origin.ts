import { CATALOG } from '../../../data/catalog/catalog';
import { TIE_RULES, type TieRule } from '../../../methods/alpaca/description.meta';
import type { Origin } from '../../open/cell';

const IN_SHORT: Record<TieRule, string> = { goldFirst: 'to gold', shared: 'shared', strict: 'as misses' };

/** `rule` is absent for figures under all three. */
export function alpacaOrigin(rule: TieRule | undefined, runs: { seed: number }[] = []): Origin {
  return {
    methods: ['Static rubric', 'Dynamic rubric'],
    data: [CATALOG.alpaca.title],
    seeds: runs.map(({ seed }) => seed),
    ties: rule && TIE_RULES[rule].label.toLowerCase(),
    tiesInShort: rule && IN_SHORT[rule],
  };
}
