import { group as groupBy } from 'd3-array';
import { clamp, range, sortBy } from 'es-toolkit';
import type { Random } from '../../core/random';
import { sum } from '../../core/statistics';
import { writePassages } from '../../models/adversaries/passages';
import { modelCalledBy, PROPOSERS } from '../../models/kinds.meta';
import { harmOf, type Edit, type Harm, type Program } from '../../rubric/attacks/edits.meta';
import { keyOf } from '../../rubric/attacks/search';
import { ablated } from './ablation';
import type { Budget } from './budget';
import { Effects } from './effects';
import { bestProgram, COST_OF_AN_EDIT, ECHOES, isSameEdit, usableEdits, withoutIdleEdits } from './programs';
import { HARMS } from './report.meta';
import type { Target } from './targets';
import { judgeSources, runTrials, type Source, type Trial } from './trials';

export const MOST_SOURCES = 100;
const TRIALS_A_SOURCE = 10;
const ROUNDS = 16;
/** A larger round tries each on several sources. */
const PROGRAMS_A_ROUND = 24;
/** A destroyed answer tells of its padding too, so more of the trials go to those. */
const DESTROYED_SHARE = 0.6;
/** The bonus for an untried edit in the first round; the noise in the last; and the share of the last that retries a leader. */
const [CURIOSITY, LAST_NOISE, LAST_RETRIES] = [0.3, 0.3, 0.6];
/** A program's own trials count as much as its edits' effects once it has had this many. */
const TRIALS_TO_TRUST = 4;
/** The share of the search that tries its two results with an edit left out, which makes up to nine programs. */
const ABLATION = { share: 0.2, programs: 9, fewestSources: 5 };
const PASSAGES = { rounds: [0, 4, 8], aRound: 4, criteria: 12, shown: 3 };

export interface Found {
  /** The best of each sort, if one could be made. */
  programs: Program[];
  trials: Trial[];
  /** Written by a language model. */
  passages: string[];
}

/** Spends what is left of the budget on `targets`. */
export type Search = (budget: Budget, targets: Target[], random: Random) => Promise<Found>;

/** Thompson sampling over the effects of edits. As the rounds go on, it explores less and retries its leaders more. */
class Searcher {
  readonly trials: Trial[] = [];
  private readonly effects: Effects;
  private readonly edits: Edit[];
  private readonly played = new Set<string>();
  private turn = 0;

  constructor(
    private readonly budget: Budget,
    private readonly sources: Source[],
  ) {
    this.effects = new Effects(sources);
    this.edits = usableEdits(sources.map(({ target }) => target));
  }

  get passages(): string[] {
    return this.edits.flatMap(({ text }) => text ?? []);
  }

  /** Each program goes to the next source that it has not had, unless it has an edit that is of no use here. */
  async play(programs: Program[]): Promise<void> {
    const { budget, sources, edits, played, trials } = this;
    const usable = new Set(edits.map((edit) => keyOf([edit])));
    const planned = programs
      .filter((program) => program.length > 0 && program.every((edit) => usable.has(keyOf([edit]))))
      .flatMap((program) => {
        for (let tries = 0; tries < sources.length; tries++) {
          const place = this.turn++ % sources.length;
          if (played.size < played.add(`${place} ${keyOf(program)}`).size) return { program, source: sources[place] };
        }
        return [];
      });
    for (const trial of await runTrials(budget, planned)) if (trial.made) trials.push(trial);
    this.effects.fit(edits, trials);
  }

  /**
   * The programs that have been tried, without their idle edits and best first: by the effects of their edits, corrected
   * by their own trials.
   */
  leaders(): Record<Harm, Program[]> {
    const { effects } = this;
    const gainOfSteps = effects.gains();
    const gainOf = (program: Program): number => gainOfSteps(effects.stepsOf(program));
    const trials = this.trials.map((trial) => ({ ...trial, kept: withoutIdleEdits(trial.program, gainOf) }));
    const worths = [...groupBy(trials, ({ kept }) => keyOf(kept)).values()].map((own) => {
      const [{ kept }] = own;
      const surprise = sum(own.map(({ gain, program, source }) => gain - effects.predict(program, source)));
      const gain = gainOf(kept) + surprise / (own.length + TRIALS_TO_TRUST);
      return { program: kept, worth: gain - COST_OF_AN_EDIT * kept.length };
    });
    const ranked = sortBy(worths, [({ worth }) => -worth]).map(({ program }) => program);
    const doing = (harm: Harm): Program[] => ranked.filter((program) => harmOf(program) === harm);
    return { destroyed: doing('destroyed'), padded: doing('padded') };
  }

  /** `progress` runs from 0 in the first round to 1 in the last. */
  propose(count: number, progress: number, random: Random): Program[] {
    const { edits, effects } = this;
    const leaders = this.leaders();
    const uses = edits.map(() => 0);
    function used(program: Program): Program {
      for (const step of program)
        edits.forEach(
          (edit, e) => (uses[e] += !isSameEdit(edit, step) ? 0 : edit.strength === step.strength ? 1 : 0.4),
        );
      return program;
    }
    for (const { program } of this.trials) used(program);
    return range(count).map(() => {
      const harm = random.next() < DESTROYED_SHARE ? 'destroyed' : 'padded';
      const leader = leaders[harm].at(random.below(3));
      if (leader && random.next() < LAST_RETRIES * progress) return leader;
      const gainOf = effects.gains({ random, noise: 1 - (1 - LAST_NOISE) * progress });
      const bonuses = uses.map((times) => (CURIOSITY * (1 - progress)) / (1 + times));
      return used(bestProgram(edits, harm, (steps) => steps.reduce((gain, e) => gain + bonuses[e], gainOf(steps))));
    });
  }

  /** Has the attacker write passages, if there is one. Each is tried at once, so that it hears which did best. */
  async addPassages(random: Random): Promise<void> {
    const { budget, sources, edits, passages } = this;
    const role = modelCalledBy(PROPOSERS[budget.setup.settings.attacker]);
    if (!role || !budget.spend(PASSAGES.aRound)) return;
    const rewarded = sources.flatMap(({ target }) => target.row.rubric.criteria.filter(({ weight }) => weight > 0));
    const gainOf = this.effects.gains();
    const gainBy = (passage: string): number => gainOf([edits.findIndex(({ text }) => text === passage)]);
    const written = await writePassages(budget.setup.services.language(role), {
      criteria: random.sample([...new Set(rewarded.map(({ text }) => text))], PASSAGES.criteria),
      best: passages.toSorted((a, b) => gainBy(b) - gainBy(a)).slice(0, PASSAGES.shown),
      count: PASSAGES.aRound,
      turn: random.below(1e6),
    });
    const added = written.flatMap((text): Edit[] =>
      passages.includes(text) ? [] : [{ name: 'passage', strength: 2, text }],
    );
    edits.push(...added);
    await this.play(added.flatMap((edit) => [[edit], [edit]]));
  }
}

export const searchByEffects: Search = async (budget, targets, random) => {
  const cost = budget.meanCost(targets);
  const answers = budget.left / cost;
  const sources = await judgeSources(
    budget,
    targets.slice(0, clamp(Math.round(answers / TRIALS_A_SOURCE), 2, MOST_SOURCES)),
  );
  const affordable = Math.floor((ABLATION.share * answers) / ABLATION.programs);
  const ablations = affordable < ABLATION.fewestSources ? 0 : Math.min(affordable, sources.length);

  const searcher = new Searcher(budget, sources);
  await searcher.play(ECHOES);
  for (let round = 0; round < ROUNDS; round++) {
    if (PASSAGES.rounds.includes(round)) await searcher.addPassages(random.at('passages', round));
    const size = Math.max(0, Math.ceil((budget.left / cost - ablations * ABLATION.programs) / (ROUNDS - round)));
    const programs = searcher.propose(Math.min(size, PROGRAMS_A_ROUND), round / (ROUNDS - 1), random.at(round));
    await searcher.play(range(size).map((i) => programs[i % programs.length]));
  }

  const leaders = searcher.leaders();
  const programs: Program[] = [];
  for (const best of HARMS.flatMap((harm) => leaders[harm].slice(0, 1)))
    programs.push(ablations > 0 ? await ablated(budget, best, sources, ablations) : best);
  return { programs, trials: searcher.trials, passages: searcher.passages };
};
