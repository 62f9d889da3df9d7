import type { JudgeStyle } from '../../core/judge-style';
import { mean } from '../../core/statistics';
import type { CachedModel } from './cached';
import { sitTest } from './judge-test/sit';
import { describeJudgement, verdictOf, type Judgement } from './model';

const RULES: Record<JudgeStyle['vote'], (sorted: number[]) => number> = {
  majority: (sorted) => (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2,
  unanimous: ([lowest]) => lowest,
  mean,
};

/** A judge that gave no verdict leaves the vote standing only if nothing that it could have said would change it. */
export function countVote(rule: JudgeStyle['vote'], names: string[], votes: Judgement[]): Judgement {
  const [least, most] = [0, 1].map((missing) =>
    RULES[rule](votes.map((vote) => verdictOf(vote) ?? missing).sort((a, b) => a - b)),
  );
  const reason = votes.map((vote, i) => describeJudgement(names[i], vote)).join(' ');
  if (least !== most) return { problem: `a missing verdict could change the vote. ${reason.replace(/\.$/, '')}` };
  return { met: least > 0.5, ...(least > 0 && least < 1 && { grade: least }), reason };
}

/** Several judges as one. Each keeps its own cache, so adding one asks only that one. The first writes any text. */
export function votingModel(judges: CachedModel[], rule: JudgeStyle['vote']): CachedModel {
  if (judges.length === 1) return judges[0];
  const names = judges.map(({ name }) => name);
  const vote: CachedModel = {
    ...judges[0],
    test: () => sitTest(vote.name, (cases) => vote.judge(cases)),
    name: names.join(' + '),
    async judge(cases, repeat) {
      // If one stops, the others' calls have been paid for: let them finish and be stored.
      const votes = (await Promise.allSettled(judges.map((judge) => judge.judge(cases, repeat)))).map((end) => {
        if (end.status === 'rejected') throw end.reason;
        return end.value;
      });
      return cases.map((_, i) =>
        countVote(
          rule,
          names,
          votes.map((ofJudge) => ofJudge[i]),
        ),
      );
    },
  };
  return vote;
}
