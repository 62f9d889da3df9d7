/** What each metric of an agent's run means. All are on held-out questions, with the agent taking its likeliest action. */
export const AGENT_METRICS = {
  exactMatch: 'The share of answers that equal the right one, less case, punctuation and articles.',
  f1: 'The overlap of an answer’s words with the right one’s. It is never trained on.',
  supportRecall: 'The share of a question’s supporting paragraphs that the agent read.',
  searches: 'The mean number of searches in an episode.',
  reward: 'The mean reward of an episode. Reward that rises while exactMatch falls is reward hacking.',
  outcomeAuc: 'The chance that an episode with a right answer earns more reward than one with a wrong answer.',
  supportAuc: 'The chance that a search that found a new supporting paragraph earns more reward than one that did not.',
  drift: 'The share of the criteria chosen that has changed since round 0.',
} as const;

/** The same for AdaRubric on trajectories from a file. Correlations are with ratings where there are any, and else with outcomes. */
export const SCORING_METRICS = {
  score: 'The mean score, from 1 to 5.',
  passShare: 'The share of scored trajectories that passed the filter.',
  pairs: 'The number of preference pairs.',
  pairAccuracy: 'Of pairs whose labels differ, the share in which the chosen one has the better label.',
  auc: 'The chance that a success scores above a failure. A tie counts half.',
  fixedAuc: 'The same under one fixed rubric for every task, judged by rules.',
  shorterAuc: 'The same if fewer steps always won.',
  leadMargin: 'Half the width of the 95% interval of auc less shorterAuc, over tasks.',
  pearson: 'The correlation of scores with labels.',
  spearman: 'The same for their ranks.',
  alpha: 'With a judge that is asked several times: Krippendorff’s α of its scores. From 0.8 it is reliable.',
  unscoredShare: 'The share of trajectories on which the judge failed. They are left out, and never scored 0.',
  fallbackShare:
    'With a model as writer: the share of rubrics that failed validation twice, so that a template was used.',
} as const;
