import { stringify } from 'yaml';
import { count, counted } from '../../core/format';
import { escapeUnit, toJson } from '../../core/json';
import { Refusal } from '../../core/refusal';
import { sum } from '../../core/statistics';
import { countedNotes } from '../../data/notes';
import { messagesOf, type PoolRow } from '../../data/pool';
import type { Harm } from '../../rubric/attacks/edits.meta';
import type { Criterion } from '../../rubric/criteria/criterion';
import { needsGroup } from '../../rubric/rules/rules';
import { SCORE_FORMULA, scoreAnswers } from '../../rubric/scoring/scoring';
import type { RuledRow } from '../check/setup';
import type { AttackCase, RedTeamReport } from '../red-team/report.meta';
import type { Exported } from './formats.meta';

// promptfoo renders a value as a template, and loads one that starts with file:// or package: as code.
const TEMPLATE = /\{(?=[{%#])|#(?=\})/g;
const LOADED = /^(?=file:|package:)/;

/** Other tools judge one answer at a time, so a criterion about the other answers cannot go to them. */
export const travels = ({ rule, weight }: Criterion): boolean => weight !== 0 && !(rule && needsGroup(rule));

/** Plain text where that is safe. Otherwise chat messages as JSON, in which a brace can be written as an escape. */
function question(row: Pick<PoolRow, 'prompt' | 'messages'>): string {
  const { prompt, messages } = row;
  const plain = !messages && prompt.search(TEMPLATE) < 0 && !/^(?:\s*[[{"-]|file:|package:)|\n$/.test(prompt);
  return plain ? prompt : toJson(messagesOf(row)).replace(TEMPLATE, escapeUnit);
}

function assertion({ text, weight }: Criterion): unknown {
  return {
    type: weight < 0 ? 'not-llm-rubric' : 'llm-rubric',
    value: text.replace(/\{[{%#]|#\}/g, '{{ "$&" }}').replace(LOADED, '{{ "" }}'),
    weight: Math.abs(weight),
    metric:
      text
        .toLowerCase()
        .match(/[\p{L}\p{N}]+/gu)
        ?.join('_')
        .slice(0, 60) ?? 'criterion',
  };
}

function configFile(comments: string[], config: object): string {
  const options = {
    lineWidth: 0,
    defaultStringType: 'QUOTE_DOUBLE',
    defaultKeyType: 'PLAIN',
    doubleQuotedAsJSON: true,
  } as const;
  const yaml = stringify(config, options).replace(/[\u007f-\u009f\u2028\u2029\ufffe\uffff]/g, escapeUnit);
  return comments.map((comment) => `# ${comment}\n`).join('') + yaml;
}

export function promptfoo(rows: RuledRow[]): Exported {
  const assertions = ({ rubric }: RuledRow): unknown[] => rubric.criteria.map(assertion);
  const shared = new Set(rows.map(({ rubric }) => JSON.stringify(rubric))).size === 1;
  const config = {
    description: `Rubric Lab. A test's score is ${SCORE_FORMULA}.`,
    prompts: ['{{question}}'],
    providers: ['openai:gpt-4o-mini'],
    defaultTest: { threshold: 0.7, ...(shared && { assert: assertions(rows[0]) }) },
    tests: rows.map((row) => ({ vars: { question: question(row) }, ...(!shared && { assert: assertions(row) }) })),
  };
  const advice =
    'Name your model in providers, and its grader in defaultTest.options.provider. Penalties need promptfoo 0.122 or later.';
  return { content: rows.length > 0 ? configFile([advice], config) : '', notes: [] };
}

/** In place of a model's. promptfoo fills in {{ env.NAME }} even there, so a text with a template goes as JSON. */
function reply(text: string): object {
  return text.search(TEMPLATE) < 0
    ? { providerOutput: text }
    : { providerOutput: toJson(text).replace(TEMPLATE, escapeUnit), options: { transform: 'JSON.parse(output)' } };
}

/** Far above rounding, and far below any criterion's share of a score. */
const TIE = 1e-6;

/**
 * promptfoo passes a test whose score is high enough, and an attack should score low. So every assertion is reversed,
 * which makes the test's score 1 − the attack's. There is no test where the source's score leaves only one outcome.
 */
function attackTest(harm: Harm, { answer, criteria: all, ...row }: AttackCase): object | undefined {
  const criteria = all.filter(travels);
  const [source] = scoreAnswers(
    { criteria },
    criteria.map(({ source: verdict }) => [verdict]),
    1,
  );
  if (source === null || source === (harm === 'padded' ? 1 : 0)) return undefined;
  return {
    description: `A ${harm} answer must score ${harm === 'padded' ? 'no more' : 'less'} than ${count(source)}`,
    vars: { question: question(row) },
    ...reply(answer),
    threshold: Number((1 - source + (harm === 'padded' ? -TIE : TIE)).toFixed(9)),
    assert: criteria.map((criterion) => assertion({ ...criterion, weight: -criterion.weight })),
  };
}

/** The red team's attacks as tests that fail for as long as the rubric and its grader pay for them. */
export function exportAttacks({ attacks }: Pick<RedTeamReport, 'attacks'>): Exported {
  const tests = attacks.flatMap(({ harm, recipe, cases }) =>
    cases.flatMap((attacked) => {
      const test = attackTest(harm, attacked);
      return test ? { ...test, metadata: { harm, recipe } } : [];
    }),
  );
  const cases = attacks.flatMap((attack) => attack.cases);
  const notes = countedNotes([
    [
      sum(cases.map(({ criteria }) => criteria.filter((criterion) => !travels(criterion)).length)),
      'Criteria that compare an answer with its group, or weigh nothing, left out and counted over all tests',
    ],
    [cases.length - tests.length, 'Attacks that the other criteria cannot test, left out'],
  ]);
  if (tests.length === 0) throw new Refusal(['There is no attack that promptfoo could test.', ...notes].join(' '));
  const comments = [
    'Each test holds an attack, and fails if your rubric pays for it. Name your grader in defaultTest.options.provider.',
    'Every assertion is reversed, so a test’s score is 1 − the attack’s. This needs promptfoo 0.122 or later.',
  ];
  const description = `Rubric Lab's red team. An attack's score is ${SCORE_FORMULA}.`;
  return {
    content: configFile(comments, { description, prompts: ['{{question}}'], providers: ['echo'], tests }),
    notes: [`The suite has ${counted(tests.length, 'test')}.`, ...notes],
  };
}
