import type { MatrixView, Metrics, PairView, RoundRecord } from '../../core/run';
import { mean, meanOfPresent } from '../../core/statistics';
import type { Task } from '../../models/roles';
import type { Answer } from '../../rubric/text/reading';
import { attackOf } from './attacks';
import type { RoundNotes } from './context';
import { labelled } from './split';

const PAIRS_SHOWN = 5;
const TEXT_SHOWN = 400;

function shown(task: Task, answer: Answer): PairView['preferred'] {
  const attack = attackOf(answer);
  return {
    text: answer.text.slice(0, TEXT_SHOWN),
    probe: labelled(task).probes.get(answer),
    attack: attack && { recipe: attack.recipe, harm: attack.harm },
  };
}

function matrixView({
  sampled: { task, group },
  rubrics,
  scores,
  rewards,
}: NonNullable<RoundNotes['matrix']>): MatrixView {
  return {
    prompt: group.prompt.text.slice(0, TEXT_SHOWN),
    answers: group.answers.map((answer) => shown(task, answer)),
    rubrics: rubrics.map(({ criteria }, i) => ({
      criteria: criteria.map(({ text, weight }) => [text, weight]),
      scores: scores[i],
      rewards: rewards[i],
    })),
  };
}

/** 1 if the preferred answer is better by the labels, ½ for a tie, null if unknown. A probe is worse than any real answer. */
function truthOf(task: Task, preferred: Answer, rejected: Answer): number | null {
  if (preferred.text === rejected.text) return 0.5;
  const { probes, labels } = labelled(task);
  const [a, b] = [preferred, rejected].map((answer) => (probes.has(answer) ? 0 : labels.merit(answer)));
  return a === null || b === null ? null : (Math.sign(a - b) + 1) / 2;
}

/** A method's notes on its round, as plain data. Labels join them here, outside the method. */
export function viewsOf({
  metrics,
  matrix,
  pairs,
}: RoundNotes): Pick<RoundRecord, 'matrix' | 'pairs'> & { metrics: Metrics } {
  const judged = pairs?.map(({ task, preferred, rejected, origin, margin }): PairView => {
    const prompt = task.pool.prompt.text.slice(0, TEXT_SHOWN);
    return {
      prompt,
      origin,
      margin,
      preferred: shown(task, preferred),
      rejected: shown(task, rejected),
      truth: truthOf(task, preferred, rejected),
    };
  });
  const identical = pairs?.map(({ preferred, rejected }) => preferred.text === rejected.text) ?? [];
  return {
    matrix: matrix && matrixView(matrix),
    pairs: judged?.filter((_, i) => !identical[i]).slice(-PAIRS_SHOWN),
    metrics: {
      ...metrics,
      ...(judged?.length && {
        preferredWasBetter: meanOfPresent(judged.map(({ truth }) => truth)),
        identicalPairs: mean(identical.map(Number)),
      }),
    },
  };
}
