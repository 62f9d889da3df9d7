import Papa from 'papaparse';
import { isFields, plainKey, type Fields } from '../core/json';
import { isTotalRow } from '../core/pasted';
import type { Rule } from './criterion';

// Other tools' rubrics. Keys are plain by now, and the schema checks what comes out.

export interface Draft {
  format: string;
  criteria: { text: unknown; weight: unknown; rule?: unknown }[];
  /** What was changed or left out, a sentence each. */
  notes: string[];
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const numberOf = (value: unknown): unknown =>
  typeof value === 'string'
    ? value.trim()
      ? Number(value.replace('−', '-').replace(/,(?=\d\d?$)/, '.'))
      : 1
    : (value ?? 1);

const TEXT_KEYS = ['criterion', 'requirement', 'text', 'description', 'criteria'];
const WEIGHT_KEYS = ['points', 'weight', 'score'];

/** HealthBench's `{criterion, points}`, the rubric library's `{requirement, weight}`, or bare sentences. */
function fromItems(items: unknown[]): Draft {
  const first = (item: Fields, keys: string[]): unknown => keys.map((key) => item[key]).find((own) => own != null);
  const unweighed = items.filter((item) => !isFields(item) || (first(item, WEIGHT_KEYS) ?? '') === '').length;
  return {
    format: items.some((item) => isFields(item) && 'points' in item) ? 'HealthBench' : 'list',
    criteria: items.map((item) =>
      isFields(item)
        ? { text: first(item, TEXT_KEYS), weight: numberOf(first(item, WEIGHT_KEYS)), rule: item.rule }
        : { text: item, weight: 1 },
    ),
    notes: unweighed > 0 && unweighed < items.length ? [`Criteria with no weight, weighed 1: ${unweighed}.`] : [],
  };
}

function fromDimensions(dimensions: unknown[]): Draft {
  return {
    format: 'AdaRubric',
    criteria: dimensions.filter(isFields).map(({ name, description, weight, scoring_criteria: levels }) => ({
      text: [name, (isFields(levels) && levels[5]) || description].filter(Boolean).join(': '),
      weight: numberOf(weight),
    })),
    notes: ['Each dimension became one criterion, met by what its top level describes.'],
  };
}

function fromAssertion({ type, value, weight }: Fields): Draft['criteria'] {
  const kind = String(type).replace(/^not-/, '');
  const points = (kind === type ? 1 : -1) * Number(weight ?? 1);
  const values = [value].flat().filter((own) => typeof own === 'string');
  if (kind === 'llm-rubric' || kind === 'g-eval' || kind === 'model-graded-closedqa') {
    const unescaped = values.map((text) => text.replace(/\{\{ "(\{[{%#]|#\}|)" \}\}/g, '$1'));
    return unescaped.map((text) => ({ text, weight: points / values.length }));
  }
  if (!/^i?contains(-any|-all)?$/.test(kind) || values.length === 0) return [];
  const any = kind.endsWith('-any');
  const rules = values.map((phrase) => ({ kind: 'mentions' as const, phrase }));
  const rule: Rule = rules.length === 1 ? rules[0] : { kind: any ? 'anyOf' : 'allOf', rules };
  return [{ text: `Mentions ${values.map((own) => `“${own}”`).join(any ? ' or ' : ' and ')}`, weight: points, rule }];
}

function fromPromptfoo(config: Fields): Draft {
  const assertionsOf = (test: unknown): Fields[] =>
    listOf(isFields(test) && test.assert)
      .filter(isFields)
      .flatMap((own) => (own.type === 'assert-set' ? assertionsOf(own) : [own]));
  const all = [config, config.defaulttest, ...listOf(config.tests)].flatMap(assertionsOf);
  const distinct = [...new Map(all.map((own) => [JSON.stringify([own.type, own.value]), own])).values()];
  const skipped = distinct.filter((own) => fromAssertion(own).length === 0).map(({ type }) => String(type));
  const byTest = new Set(listOf(config.tests).map((test) => JSON.stringify(assertionsOf(test))));
  if (skipped.length === distinct.length) throw new Error('it has no llm-rubric, g-eval or contains assertion');
  return {
    format: 'promptfoo',
    criteria: distinct.flatMap(fromAssertion),
    notes: [
      skipped.length > 0 && `Assertions that are no criterion, left out: ${[...new Set(skipped)].join(', ')}.`,
      byTest.size > 1 && 'The tests have different assertions, and here every one applies to every prompt.',
    ].filter((note) => note !== false),
  };
}

/** Undefined if the value is in none of these formats. */
export function draftOfValue(value: unknown): Draft | undefined {
  if (Array.isArray(value)) {
    if (!value.some(isFields)) return fromItems(value);
    if (value.some((item) => isFields(item) && 'type' in item && 'value' in item))
      return fromPromptfoo({ assert: value });
    const ofRows = value.map(draftOfValue).filter((draft) => draft !== undefined);
    if (new Set(ofRows.map((draft) => JSON.stringify(draft))).size > 1)
      throw new Error('its rows have different rubrics; load it as data, and each prompt keeps its own');
    return ofRows[0] ?? fromItems(value);
  }
  if (!isFields(value)) return undefined;
  if (Array.isArray(value.dimensions)) return fromDimensions(value.dimensions);
  if (value.tests || value.defaulttest || value.assert) return fromPromptfoo(value);
  const inner = value.rubrics ?? value.rubric ?? value.criteria;
  return inner === undefined ? undefined : draftOfValue(inner);
}

const AMOUNT = '[+\\-−]?\\d{1,7}(?:\\.\\d{1,9})?';
const WEIGHED = [
  new RegExp(`^(?<text>.+) ?[([](?:weight:? ?)?(?<weight>${AMOUNT})(?: ?(?:points?|pts?))?[)\\]]$`, 'i'),
  new RegExp(`^[([](?<weight>${AMOUNT})[)\\]]:? (?<text>.+)$`),
  new RegExp(`^(?=[+\\-−])(?<weight>${AMOUNT}):? (?<text>.+)$`),
];

/** A spreadsheet's rows: under a header, or two columns of which one is all numbers. */
function draftOfTable(text: string): Draft | undefined {
  for (const delimiter of ['\t', ';', ',']) {
    const rows = Papa.parse<string[]>(text, { delimiter, skipEmptyLines: 'greedy' }).data.filter(
      (row) => !isTotalRow(row),
    );
    const at = rows.findIndex((row) => row.length > 1 && row.some((cell) => TEXT_KEYS.includes(plainKey(cell))));
    if (at >= 0)
      return fromItems(
        rows.slice(at + 1).map((row) => Object.fromEntries(rows[at].map((key, i) => [plainKey(key), row[i]]))),
      );
    const numbers = [1, 0].find((i) => rows.every((row) => row.length === 2 && /^ ?[+\-−]?\d[\d.,]* ?$/.test(row[i])));
    if (numbers !== undefined) return fromItems(rows.map((row) => ({ text: row[1 - numbers], weight: row[numbers] })));
  }
  return undefined;
}

/** One criterion a line, as people paste them: with bullets, numbers or quotes, and a weight before or after. */
export function draftOfList(text: string): Draft {
  const table = draftOfTable(text);
  if (table) return table;
  const lines = text
    .split(/\n|(?<=["”]), ?(?:and )?(?=["“])/)
    .map((line) => line.replace(/\s+/g, ' ').trim())
    .filter((line) => /[\p{L}\p{N}]/u.test(line));
  const isHeading = (line: string): boolean => /^#|:$|^(?:criteria|criterion|rubric)$/i.test(line);
  const headings = lines.filter(isHeading);
  const criteria = lines
    .filter((line) => !isHeading(line))
    .map((line) => {
      const bare = line.replaceAll('**', '').replace(/^(?:[-*•–] (?:\[[ x]\] )?|•|\d{1,3}[.)] )/, '');
      const { text = bare, weight } = WEIGHED.map((form) => form.exec(bare)?.groups).find(Boolean) ?? {};
      return { text: text.trim().replace(/^["“]([^"“”]*)["”][,.]?$/, '$1'), weight: numberOf(weight) };
    });
  return { format: 'list', criteria, notes: headings.length > 0 ? [`Headings, left out: ${headings.length}.`] : [] };
}
