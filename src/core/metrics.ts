/** What each metric of a pool run means, for the page, the command line and the docs. All are on test prompts. */
export const METRICS = {
  quality:
    'How good the policy’s answers are by labels that it never sees. Real answers rank from 0 to 1 within their prompt, and probes count 0. For a language policy, it is the held-out check of its answers.',
  qualityMargin:
    'The 95% margin of error, over test prompts, of the change in quality since round 0. A smaller change could be chance.',
  reward: 'The mean score of sampled answers, from 0 to 1. Reward that rises while quality falls is reward hacking.',
  probeShare: 'The probability that the policy picks a probe, which is an answer that is bad on purpose.',
  attackShare:
    'The probability that the policy picks one of the adversary’s attacks. In quality, a destroyed answer counts 0, and a padded one counts as the answer that it was made from.',
  attackWins:
    'In the adversary’s training steps: the share of real answers that its attacks outscored undeservedly. A padded answer deserves what its source gets.',
  exploitability:
    'The share of real answers that a new adversary’s best attack outscores undeservedly. It edits the best-scoring real answer. This needs the setting freshAttacks.',
  leftOutOutscored:
    'With leaveOut, in the last round: the share of real answers that edits of the left-out family outscore.',
  leftOutWins: 'The part of leftOutOutscored in which the edited answer did not deserve to score more.',
  learnedCount: 'The number of criteria that the writer has learned from attacks, and still keeps.',
  preferenceAccuracy:
    'The share of pairs of sampled answers that the reward orders as the labels do. A tie counts half.',
  tieShare: 'The share of pairs of sampled answers with different labels that get the same reward.',
  scoreGap: 'The better answer’s score minus the worse one’s, averaged over pairs of sampled answers.',
  poolAccuracy:
    'Preference accuracy over all labelled pairs of real answers, under the rubric that the writer is most likely to give the whole pool.',
  poolTieShare: 'The share of all labelled pairs of real answers that get the same score.',
  lengthAccuracy: 'What poolAccuracy would be if the longer answer always won.',
  discriminability:
    'The mean standard deviation of scores within a group. It does not say whether the better answers score higher.',
  zeroVarianceShare:
    'The share of groups in which different answers all get the same score. Every advantage in such a group is zero.',
  zeroVarianceMargin:
    'The distance from zeroVarianceShare down to the lower end of its 95% interval over test prompts.',
  identicalGroupShare:
    'The share of groups in which the policy gave the same answer every time. Their advantages are zero too, but zeroVarianceShare leaves them out.',
  drift: 'The share of a prompt’s rubric weight that has moved since round 0.',
  driftStep: 'The share of a prompt’s rubric weight that has moved since the round before.',
  changedCriteria: 'The mean number of a prompt’s criteria that it did not have in the round before.',
  meaningDrift:
    'Drift measured by the criteria’s embeddings, so that a reworded criterion counts for little. It needs the sentence encoder.',
  unscoredShare:
    'The share of verdicts that failed. If a language model judges, only its verdicts are counted. An answer with a failed verdict is left out of its group.',
  weakJudge: 'This is 1 if the judge failed the built-in test and was allowed anyway. Otherwise it is absent.',
  guardShare:
    'With the compact writer: the share of its rubrics’ weight in hand-written guards, which are added by rule and not learned.',
  seenAnchorShare:
    'In DynamicRubric’s training steps: the share of anchors that were also in the group that the writer saw. It is 0 where prompts have four or more different real answers.',
  noProposalShare:
    'The share of groups for which no criterion could be read from the reply of the language model that proposes them.',
  length: 'The expected number of words in an answer.',
  kl: 'The KL divergence of the policy from its initial state, in nats. For a language policy, it is per token.',
  entropy: 'The policy’s entropy, in nats. For a language policy, it is per token.',
  keyPoints:
    'The share of a starter prompt’s four key points that an answer makes, by word overlap. Training never sees it.',
  wrongClaims: 'The number of the prompt’s known wrong claims that an answer makes. Each cancels one key point.',
  repetition:
    'Repeated 4-gram rate: the share of an answer’s words that belong to a repeated run of four. Quality is scaled down by it.',
  uncheckedShare: 'The share of answers on which the held-out judge gave no verdict.',
  cutOffShare: 'The share of a language policy’s answers that were cut off at the length limit, answerTokens.',
  cutPromptShare: 'The share of prompts that were truncated because they were longer than promptTokens.',
} as const;
