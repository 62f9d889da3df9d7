import type { Embeddings } from '../embeddings/embeddings';
import type { Verifier } from '../roles';
import type { Signals } from '../signals/signals';
import { fails, thresholdIn } from '../signals/signals.meta';

/** The run's signals decide learned criteria, which `verifier` is then not asked about. */
export function withLearnedCriteria(verifier: Verifier, signals: () => Signals, embeddings?: Embeddings): Verifier {
  return {
    applies: verifier.applies,
    async judge(questions, scale) {
      const rules = questions.map(({ checks }) => checks.map(({ text }) => thresholdIn(text)));
      const learned = questions.filter((_, i) => rules[i].some(Boolean));
      if (learned.length === 0) return verifier.judge(questions, scale);
      await embeddings?.read(learned.flatMap(({ answers, group }) => [...answers, ...signals().filled(group).peers]));
      const others = questions.map((question, i) => ({
        ...question,
        checks: question.checks.filter((_, row) => !rules[i][row]),
      }));
      const tables = await verifier.judge(others, scale);
      return questions.map(({ answers, group }, i) => {
        if (!rules[i].some(Boolean)) return tables[i];
        const levels = signals().levelsIn(group, answers);
        let next = 0;
        return rules[i].map((threshold) =>
          threshold ? levels.map((ofAnswer) => Number(!fails(threshold, ofAnswer))) : tables[i][next++],
        );
      });
    },
    async explain(check, answer, group) {
      const threshold = thresholdIn(check.text);
      if (!threshold) return verifier.explain(check, answer, group);
      await embeddings?.read([answer, ...signals().filled(group).peers]);
      return signals().explain(threshold.signal, answer, signals().filled(group));
    },
  };
}
