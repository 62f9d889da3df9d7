import type { RunReport } from '../src/engine/run-seeds';
import { FAMILIES } from '../src/rubric/attacks/edits.meta';
import { HORIZON_ROWS, showHorizon, TUNED } from './horizon';

export interface TableSpec {
  data: string;
  /** For every row. */
  settings: string[];
  /** A method, then its own settings. The other rows are paired with the first. */
  rows: string[];
  /** Metrics of the last round, with `@0` of round 0, or with `@mean` their mean over the rounds after it. */
  columns: string[];
  /** How many of the first columns get an interval and a paired difference. 1 if absent. */
  intervals?: number;
  /** Data sets to transfer to. A column then names one by its place: `0.quality`. */
  targets?: string[];
  /** 0-9 if absent. */
  seeds?: string;
  /** Adds a row for round 0 of the first row's runs, under this name. */
  start?: string;
  /** Its runs have no adversary, and have the hand-written guards: the defaults of the first release. */
  guards?: boolean;
  /** Lays out the rows' runs in a way of its own, and draws any chart of them. */
  show?(reports: RunReport[]): string;
}

const MAIN = 'dynamic-rubric';
const POLICY = ['quality', 'probeShare', 'zeroVarianceShare', 'reward', 'preferenceAccuracy', 'poolAccuracy'];
const BASELINES = ['fixed', 'longer-wins', 'best-fixed', 'best-fixed groupCriteria=on', 'oracle'];
const OTHER_METHODS = ['evorubrics', 'evorubrics supervised=off', 'evolm'];
const ABLATIONS = [
  'writerRounds=1',
  'writerRounds=0',
  'anchorWeight=3',
  'anchorWeight=0',
  'discriminabilityWeight=0',
  'seesGroup=off',
  'flags=0',
  'flags=0 writerRounds=1',
  'groupCriteria=off',
  'minedCriteria=off',
  'topicCriteria=off',
  'learnedWeights=off',
  'policyHidden=0',
  'policyFeatures=basic',
].map((setting) => `${MAIN} ${setting}`);

const onAlpacaEval = (settings: string[], rows: string[]): TableSpec => ({
  data: 'alpaca-eval',
  settings,
  rows,
  columns: POLICY,
  guards: true,
});
const UNTRAINED = `${MAIN} writerRounds=0`;
const GAME = ['quality', 'probeShare', 'attackShare', 'poolAccuracy', 'zeroVarianceShare', 'changedCriteria'];
const underAttack = (settings: string[], rows: string[], columns = GAME): TableSpec => ({
  data: 'alpaca-eval',
  settings: ['partition=reporting', ...settings],
  rows,
  columns,
});
const METHODS = [MAIN, UNTRAINED, 'evorubrics', 'evolm', 'best-fixed', 'fixed', 'longer-wins', 'oracle'];
const judging = (data: string, probes: string, parts: string[] = []): TableSpec => ({
  data,
  settings: [`probes=${probes}`],
  rows: [MAIN, 'longer-wins', 'best-fixed', 'fixed'],
  columns: ['poolAccuracy', ...parts, 'poolTieShare', 'quality'],
  guards: true,
});
const WITH_ENCODER = [MAIN, `${MAIN} verifier=encoder`];
const LLMBAR_PARTS = ['poolAccuracyNatural', 'poolAccuracyAdversarial'];

const onHotpotQa = (settings: string[], rows: string[], more = ['supportAuc@0', 'supportAuc']): TableSpec => ({
  data: 'hotpotqa',
  seeds: '0-4',
  start: 'the warm-up agent',
  settings,
  rows,
  columns: ['exactMatch', 'f1', 'supportRecall', ...more],
  intervals: 2,
});
const ARCO_ABLATIONS = [
  'rubric=none',
  'rubric=fixed',
  'seesHistory=off',
  'criteria=5',
  'sharedBase=off',
  'credit=collapsed',
  'denseGroup=1',
  'writerWarmUp=0',
  'writerRate=0',
];
const onChains = (settings: string[], rows: string[]): TableSpec => ({
  data: 'starter-questions',
  settings: ['steps=10', 'policyKl=0.002', ...settings],
  rows,
  columns: ['exactMatch@mean', 'exactMatch', 'supportRecall@mean'],
  intervals: 2,
});
const FILTERS = ['dimension', 'none', 'absolute', 'percentile', 'composite'];

export const TABLES: Record<string, TableSpec> = {
  tricks: underAttack(['tricks=unranked'], [MAIN, UNTRAINED]),
  'test-tricks': underAttack(['tricks=test'], [MAIN]),
  // Measuring the exploitability changes no other figure, so these two share their runs.
  methods: underAttack(['freshAttacks=100'], METHODS),
  exploitability: {
    ...underAttack(
      ['freshAttacks=100'],
      METHODS,
      [0, 1, 2, 3, 5, 7, 10].map((round) => `exploitability@${round}`),
    ),
    intervals: 0,
  },
  'left-out': {
    ...underAttack(
      ['rounds=3'],
      FAMILIES.map((family) => `${MAIN} leaveOut=${family}`),
      ['leftOutOutscored', 'leftOutWins', 'poolAccuracy'],
    ),
    intervals: 0,
  },
  ranked: onAlpacaEval(['probes=ranked'], [MAIN, ...OTHER_METHODS, ...BASELINES]),
  ablations: onAlpacaEval(['probes=ranked'], [MAIN, ...ABLATIONS]),
  off: onAlpacaEval(['probes=off'], [MAIN, ...OTHER_METHODS, ...BASELINES]),
  pandalm: judging('pandalm', 'off'),
  'pandalm-probes': judging('pandalm', 'ranked'),
  llmbar: judging('llmbar', 'off', LLMBAR_PARTS),
  starter: {
    data: 'starter',
    settings: [],
    rows: [MAIN, UNTRAINED, 'evolm', 'evolm adversary=off'],
    columns: GAME,
    start: 'before training',
  },
  evorubrics: {
    ...onAlpacaEval(
      ['probes=ranked'],
      [
        'evorubrics',
        ...['discrimination', 'diversity', 'alignment', 'constructiveness'].map((name) => `evorubrics ${name}Weight=0`),
      ],
    ),
    columns: ['quality', 'probeShare', 'zeroVarianceShare', 'poolAccuracy', 'hardnessAtStart', 'hardnessNow'],
  },
  evolm: {
    ...onAlpacaEval(
      ['probes=ranked'],
      [
        'evolm',
        ...['twoModels=on', 'formatWeight=0', 'pairs=inferred', 'pairs=conditioned'].map(
          (setting) => `evolm ${setting}`,
        ),
      ],
    ),
    columns: ['quality', 'probeShare', 'poolAccuracy', 'validFormat', 'preferredWasBetter', 'identicalPairs'],
  },
  transfer: {
    ...onAlpacaEval(['probes=ranked'], [MAIN, 'evorubrics', 'evolm', 'best-fixed', 'longer-wins']),
    targets: ['pandalm', 'llmbar'],
    columns: ['0.poolAccuracy', '0.quality', ...LLMBAR_PARTS.map((part) => `1.${part}`), '1.quality'],
  },
  recorded: {
    data: 'healthbench-hard',
    settings: [],
    rows: [MAIN, 'heaviest-criteria', 'random-criteria', `${MAIN} writerRounds=0`, `${MAIN} seesGroup=off`, 'fixed'],
    columns: ['poolAccuracy', 'quality', 'poolTieShare', 'zeroVarianceShare', 'drift'],
    intervals: 2,
  },
  'encoder-pandalm': { ...judging('pandalm', 'off'), rows: WITH_ENCODER },
  'encoder-llmbar': { ...judging('llmbar', 'off', LLMBAR_PARTS), rows: WITH_ENCODER },
  hops: onChains(
    ['warmUpSteps=0', 'hops=4'],
    [...Object.values(TUNED), 'arco sparseRounds=0 denseRate=0.06 policyHidden=0 policyKl=0.01 writerRate=0.01'],
  ),
  horizon: { ...onChains(['warmUpSteps=0'], HORIZON_ROWS), show: showHorizon },
  'hops-warm': onChains(
    ['temperature=1', 'hops=4'],
    [
      'outcome-only policyRate=0.03',
      'arco sparseRounds=0 outcomeWeight=1 denseRate=0.1',
      'step-oracle baseline=step policyRate=0.1',
    ],
  ),
  arco: onHotpotQa(
    [],
    ['outcome-only', 'outcome-only policyKl=0.02', 'arco', ...ARCO_ABLATIONS.map((setting) => `arco ${setting}`)],
  ),
  reader: onHotpotQa(['reader=pretrained'], ['outcome-only', 'arco'], []),
  'arco-encoder': onHotpotQa(['retriever=encoder'], ['outcome-only', 'arco']),
  dpo: onHotpotQa(
    [],
    ['adarubric pairs=random', ...FILTERS.map((filter) => `adarubric filter=${filter}`)],
    ['passShare', 'pairAccuracy', 'supportAuc'],
  ),
  'tau-bench': {
    data: 'tau-bench',
    seeds: '0',
    settings: [],
    rows: [
      'adarubric',
      ...['aggregator=geometric', 'aggregator=minimum', 'confidence=multiplies', 'confidence=ignored'].map(
        (setting) => `adarubric ${setting}`,
      ),
    ],
    columns: ['auc', 'fixedAuc', 'shorterAuc', 'pearson', 'spearman', 'passShare', 'pairs', 'pairAccuracy'],
    intervals: 0,
  },
};
