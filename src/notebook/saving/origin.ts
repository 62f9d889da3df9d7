// What a saved table or chart says about itself. It is read from the results on show, and so holds for stale ones too.
import { compact, uniq } from 'es-toolkit';
import { listed } from '../../core/format';
import { isComputation, type Recipe } from '../../core/notebook';
import { describeSeeds } from '../../core/seeds';
import { METHODS, type MethodName } from '../../methods/list.meta';
import type { Cell, Origin } from '../open/cell';
import { outputsOf } from '../open/kinds';
import { cellsBySlot } from './slots';

/** The places in which recipes name their methods and seeds. */
interface AnyRecipe extends Recipe {
  spec?: { method?: MethodName; seed?: number };
  segments?: Pick<AnyRecipe, 'spec'>[];
  seeds?: number[];
}

const NO_ORIGIN: Origin = { methods: [], data: [], seeds: [] };

/** The measures that a tie between two answers bears on. */
const RANKING = /accura|AUC/i;

function originOf(cell: Cell, headings: string[]): Origin {
  const outputs = outputsOf(cell);
  const current = outputs.filter(({ fresh }) => fresh !== undefined);
  // A cell draws stale results only while it has no others.
  const recipes = (current.length > 0 ? current : outputs)
    .flatMap(({ shown }) => shown.results)
    .flatMap((result) => (isComputation(result) ? [result.recipe as AnyRecipe] : []));
  const specs = recipes.flatMap((recipe) => (recipe.segments ?? [recipe]).flatMap(({ spec }) => spec ?? []));
  const data = recipes.flatMap(({ data: { title }, target }) => [title, target && `${target.title} (transfer)`]);
  const seeds = [...specs.flatMap(({ seed }) => seed ?? []), ...recipes.flatMap((recipe) => recipe.seeds ?? [])];
  return {
    methods: uniq(specs.flatMap(({ method }) => (method ? METHODS[method].title : []))),
    data: uniq(compact(recipes.length > 0 || outputs.length === 0 ? data : [cell.state.data?.ref.title])),
    seeds: uniq(seeds),
    ties:
      specs.some(({ seed }) => seed !== undefined) && RANKING.test(headings.join())
        ? 'a tie counts half in accuracy and AUC'
        : undefined,
    ...cell.state.module?.origin?.(cell),
  };
}

/**
 * Of the cell that holds an element, whose `headings` say what it measures. A part of the cell that is marked `data-run`
 * shows that run alone, on the first seed.
 */
export function originAt(element: Element, headings: string[]): Origin {
  const slot = element.closest('.slot');
  const cell = slot && cellsBySlot.get(slot);
  const origin = cell ? originOf(cell, headings) : NO_ORIGIN;
  const run = element.closest<HTMLElement>('[data-run]')?.dataset.run;
  return run ? { ...origin, methods: [run], seeds: origin.seeds.slice(0, 1) } : origin;
}

export function describeOrigin({ methods, data, seeds, ties }: Origin): string[] {
  return compact([
    methods.length > 0 && `${methods.length === 1 ? 'Method' : 'Methods'}: ${listed(methods)}.`,
    data.length > 0 && `Data: ${listed(data)}.`,
    seeds.length > 0 &&
      `${seeds.length === 1 ? 'Seed' : 'Seeds'}: ${describeSeeds(seeds)}${seeds.length === 1 ? ' only' : ''}.`,
    ties && `Tie rule: ${ties}.`,
  ]);
}

const NAMED_METHODS = 3;

/** Five such parts fit the 255 bytes of a file's name. */
const PART_BYTES = 48;

function slug(text: string): string {
  const whole =
    text
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join('-') ?? '';
  const { read } = new TextEncoder().encodeInto(whole, new Uint8Array(PART_BYTES));
  return read < whole.length ? whole.slice(0, read).replace(/-[^-]*$/, '') : whole;
}

/** Such as `quality_fixed-rubric-vs-evolm_starter-set_seeds-0-9_ties-half.svg`. */
export function fileNameOf(title: string, extension: string, origin = NO_ORIGIN): string {
  const { methods, data, seeds, ties, tiesInShort = 'half' } = origin;
  const parts = [
    title,
    methods.length > NAMED_METHODS ? `${methods.length} methods` : methods.join(' vs '),
    data.join(' '),
    seeds.length > 0 && `${seeds.length === 1 ? 'seed' : 'seeds'} ${describeSeeds(seeds)}`,
    ties && `ties ${tiesInShort}`,
  ];
  return `${compact(compact(parts).map(slug)).join('_') || 'untitled'}.${extension}`;
}
