// The kinds of model that can fill each role. A setting of the role's name chooses one, and all else asks what it declares.
// The code of a policy, a writer or a verifier is in that role's folder, as KIND.kind.ts.
import type { Workload } from '../core/backends';
import type { ModelSetup } from '../core/model-setup';
import type { ChoiceSetting, SettingValues } from '../core/settings';
import type { Check } from '../rubric/criteria/criterion';
import { obstacleTo } from '../rubric/rules/applicability';
import { needsGroup } from '../rubric/rules/rules';
import type { Answer } from '../rubric/text/reading';

export type LanguageRole = 'llm' | 'server';

/** What it needs set up, and what it costs: nothing to speak of, `calls` to a language model, or `training` one. */
export type Kind = { about: string } & (
  | { cost: 'free'; needs?: 'encoder' | 'reader' }
  | { cost: 'calls'; needs: LanguageRole }
  | { cost: 'training'; needs: 'base' }
);

/** It `generates` text, where the other kinds choose among what is on offer. */
type TrainedKind = Kind & { generates: boolean; readsRowRubrics?: boolean };

type VerifierKind = Kind & {
  /** What it can judge besides criteria with a rule: those of the data's `rows`, and any free `text`. */
  judges: ('rows' | 'text')[];
  /** It knows only the answers that came with the data, so it can judge no probe and nothing that a policy writes. */
  recorded?: boolean;
  /** Whether this verdict costs a call, and so can fail. */
  asks?(check: Check, answer: Answer, everything: boolean): boolean;
};

const registry =
  <Declared>() =>
  <Name extends string>(kinds: Record<Name, Declared>): Record<Name, Declared> =>
    kinds;

/** A judge is asked about free text, points, and what a rule cannot read. With `everything`, about all that concerns one answer alone. */
export function needsJudge({ rule }: Check, answer: Answer, everything: boolean): boolean {
  if (!rule || rule.kind === 'makesPoint') return true;
  return !needsGroup(rule) && (everything || obstacleTo(rule, answer) !== undefined);
}

// prettier-ignore
export const POLICIES = registry<TrainedKind>()({
  pool: { cost: 'free', generates: false, about: 'a small network that chooses among a prompt’s answers' },
  llm: { cost: 'training', needs: 'base', generates: true, about: 'a pretrained language model that writes its own, and learns through LoRA' },
});

// prettier-ignore
export const WRITERS = registry<TrainedKind>()({
  compact: { cost: 'free', generates: false, about: 'a small network that picks criteria' },
  llm: { cost: 'training', needs: 'base', generates: true, about: 'the pretrained model with an adapter, writing them as text' },
  selector: { cost: 'free', generates: false, readsRowRubrics: true, about: 'a small network that picks among each prompt’s own criteria' },
});

// prettier-ignore
export const VERIFIERS = registry<VerifierKind>()({
  rules: { cost: 'free', judges: [], about: 'each criterion’s rule' },
  encoder: { cost: 'free', needs: 'encoder', judges: [], about: 'the sentence encoder decides “Makes the point that…”' },
  llm: { cost: 'calls', needs: 'llm', judges: ['rows', 'text'], asks: needsJudge, about: 'a local language model decides those, and criteria with no rule' },
  server: { cost: 'calls', needs: 'server', judges: ['rows', 'text'], asks: needsJudge, about: 'a model on a server does' },
  recorded: { cost: 'free', judges: ['rows'], recorded: true, about: 'the verdicts that came with the data' },
});

export const PROPOSERS = registry<Kind>()({
  none: { cost: 'free', about: 'nothing is proposed' },
  llm: { cost: 'calls', needs: 'llm', about: 'the local language model' },
  server: { cost: 'calls', needs: 'server', about: 'a model on a server' },
});

export const ADVERSARIES = registry<Kind>()({
  search: { cost: 'free', about: 'an evolutionary search over programs of edits' },
  llm: { cost: 'calls', needs: 'llm', about: 'the same, with passages that the local language model writes' },
  server: { cost: 'calls', needs: 'server', about: 'with passages from a model on a server' },
  off: { cost: 'free', about: 'no adversary, as in the papers' },
});

/** What measures the quality of a policy that generates. */
export const HELD_OUT_CHECKS = registry<Kind & { readsKeyPoints?: boolean }>()({
  'key-points': { cost: 'free', readsKeyPoints: true, about: 'known key points, less wrong claims and repetition' },
  llm: { cost: 'calls', needs: 'llm', about: 'a separate judge, the local language model' },
  server: { cost: 'calls', needs: 'server', about: 'a separate judge, on the model server' },
  none: { cost: 'free', about: 'no check' },
});

export const RETRIEVERS = registry<Kind>()({
  bm25: { cost: 'free', about: 'by its words' },
  encoder: { cost: 'free', needs: 'encoder', about: 'by its embedding, which turns the sentence encoder on' },
});

// prettier-ignore
export const READERS = registry<Kind>()({
  rules: { cost: 'free', about: 'names, dates, numbers and phrases, found by rules' },
  pretrained: { cost: 'free', needs: 'reader', about: 'an extractive question-answering model adds its spans, and scores them all' },
});

const ROLES: Record<string, Record<string, Kind | undefined>> = {
  policy: POLICIES,
  writer: WRITERS,
  verifier: VERIFIERS,
  proposer: PROPOSERS,
  adversary: ADVERSARIES,
  attacker: PROPOSERS,
  heldOut: HELD_OUT_CHECKS,
  retriever: RETRIEVERS,
  reader: READERS,
};

/** The setting that chooses among a role's kinds. The first is the default. */
export function kindSetting<Name extends string>(
  kinds: Record<Name, Kind>,
  more = '',
): Pick<ChoiceSetting<Name>, 'type' | 'default' | 'choices' | 'help'> {
  const choices = Object.keys(kinds) as Name[];
  const help = [more, ...choices.map((name) => `${name}: ${kinds[name].about}.`)].join(' ').trim();
  return { type: 'choice', default: choices[0], choices, help };
}

/** The language model that a kind calls, if it calls one. */
export const modelCalledBy = (kind: Kind): LanguageRole | undefined => (kind.cost === 'calls' ? kind.needs : undefined);

/** False too for a role that the settings do not have. */
export function generates(settings: SettingValues, role: 'policy' | 'writer'): boolean {
  return (ROLES[role][String(settings[role])] as TrainedKind | undefined)?.generates ?? false;
}

function kindsIn(settings: SettingValues): [role: string, kind: Kind][] {
  return Object.entries(ROLES).flatMap(([role, kinds]): [string, Kind][] => {
    const kind = kinds[String(settings[role])];
    return kind && (role !== 'heldOut' || generates(settings, 'policy')) ? [[role, kind]] : [];
  });
}

/** The pretrained models that a run's settings call for. */
export function modelsNeeded(settings: SettingValues): Record<keyof ModelSetup, boolean> {
  const uses = (model: keyof ModelSetup): boolean => kindsIn(settings).some(([, { needs }]) => needs === model);
  return {
    encoder: settings.encoder === true || uses('encoder'),
    llm: uses('llm'),
    server: uses('server'),
    base: uses('base'),
    reader: uses('reader'),
  };
}

/** The same settings, with each kind that needs one of `models` replaced by its role's default. */
export function withoutModels<Values extends SettingValues>(settings: Values, models: (keyof ModelSetup)[]): Values {
  const replaced = kindsIn(settings).filter(([, { needs }]) => needs && models.includes(needs));
  return {
    ...settings,
    ...(models.includes('encoder') && { encoder: false }),
    ...Object.fromEntries(replaced.map(([role]) => [role, Object.keys(ROLES[role])[0]])),
  };
}

const costs = (settings: SettingValues, cost: Kind['cost']): boolean =>
  kindsIn(settings).some(([, kind]) => kind.cost === cost);

/** Whether a language model is asked for verdicts or proposals. */
export const needsLanguageModel = (settings: SettingValues): boolean => costs(settings, 'calls');

/** What kind of work a run is for TensorFlow.js. A judge or an encoder computes elsewhere. */
export const workloadOf = (settings: SettingValues): Workload => (costs(settings, 'training') ? 'large' : 'compact');

/** Whether a verdict is asked of a language model. */
export function asksJudge(
  { verifier, judgeEverything }: { verifier: keyof typeof VERIFIERS; judgeEverything: boolean },
  check: Check,
  answer: Answer,
): boolean {
  return VERIFIERS[verifier].asks?.(check, answer, judgeEverything) ?? false;
}
