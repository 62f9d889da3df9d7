import { explain } from '../rubric/explain';
import { decisionOf, degreeOf } from '../rubric/rules';
import type { Verifier } from './players';

/** Frozen. A criterion with no rule is unscored. */
export const ruleVerifier: Verifier = {
  judge: async (questions, scale) =>
    questions.map(({ checks, answers, group }) =>
      checks.map(({ rule }) => {
        if (rule && scale === 'graded') return answers.map((answer) => degreeOf(rule, answer, group));
        const decide = rule && decisionOf(rule);
        return answers.map((answer) => (decide ? Number(decide(answer, group)) : null));
      }),
    ),
  explain: async ({ rule }, answer, group) =>
    rule ? explain(rule, answer, group) : { reason: 'No rule decides this criterion.', spans: [] },
};
