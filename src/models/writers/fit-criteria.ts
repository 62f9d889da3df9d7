import { maxBy, memoize, minBy, range } from 'es-toolkit';
import { fails, TAILS, TYPICALITY, type Threshold } from '../signals/signals.meta';

/** The levels of an attack's signals, and those of a real answer that it should not beat. */
export interface Contrast {
  /** What sort of attack it is. */
  kind: string;
  attack: Uint8Array;
  real: Uint8Array;
  /** From 0 to 100: the real answer's percentile under the writer's picks. Failing a poor answer costs little. */
  rank: number;
}

export interface Fitted extends Threshold {
  /** Up to STRONGEST, in nats: how much failing it says that an answer is the attack. */
  strength: number;
}

export const STRONGEST = 4;
/** Few, so that a weight does not tremble from round to round. */
const STRENGTHS = [2, 3, STRONGEST];
/** An attack that is level with the real answer still has this much to lose. */
const MARGIN = 1;
/** The loss for a criterion of strength 1 that every real answer fails, if all were of the top rank. */
const FALSE_ALARM = 0.75;
/** The fall in loss that a new criterion must bring. An old one stays while it brings a quarter, and changes for a half. */
const WORTH = 0.004;
/** The criterion on typicality fails at most 6% of real answers. */
const LOOSEST_GENERAL = 3;

/** Margins are whole numbers, and few of them occur. */
const softplus = memoize((x: number): number => Math.log1p(Math.exp(x)));

type Rated = Fitted & { gain: number };

/** Boosting of thresholds, under a pairwise logistic loss with a cost for each real answer that fails. */
class Booster {
  /** For each contrast, how far the criteria put the attack below the real answer. */
  private readonly margins: Int16Array;

  constructor(private readonly contrasts: Contrast[]) {
    this.margins = new Int16Array(contrasts.length);
  }

  add(criterion: Fitted, times = 1): void {
    this.contrasts.forEach(({ attack, real }, i) => {
      this.margins[i] +=
        times * criterion.strength * (Number(fails(criterion, attack)) - Number(fails(criterion, real)));
    });
  }

  /** Every criterion on some signals, with the fall in the mean loss that adding it would bring. */
  options(signals: number[]): Rated[] {
    const { contrasts, margins } = this;
    return STRENGTHS.flatMap((strength) => {
      const [caught, lost] = [strength, -strength].map((change) => {
        const gains = new Float64Array(margins.length);
        for (let i = 0; i < gains.length; i++)
          gains[i] = softplus(MARGIN - margins[i]) - softplus(MARGIN - margins[i] - change);
        return gains;
      });
      return signals.flatMap((signal) => {
        // For each level, what a threshold there gains over one at the next.
        const steps = new Float64Array(TAILS.length + 1);
        for (let i = 0; i < contrasts.length; i++) {
          const a = contrasts[i].attack[signal];
          const r = contrasts[i].real[signal];
          steps[r] -= FALSE_ALARM * strength * (contrasts[i].rank / 100) ** 2;
          steps[Math.max(a, r)] += a > r ? caught[i] : lost[i];
          steps[Math.min(a, r)] -= a > r ? caught[i] : lost[i];
        }
        let total = 0;
        return range(TAILS.length, 0, -1).map((level) => ({
          signal,
          level,
          strength,
          gain: (total += steps[level]) / contrasts.length,
        }));
      });
    });
  }
}

const bestOf = (options: Rated[]): Rated => maxBy(options, ({ gain }) => gain) as Rated;

/** The best of one signal's options, unless the old criterion is nearly as good. Undefined if it is not worth having. */
function revised(options: Rated[], old?: Fitted): Rated | undefined {
  const [best, same] = [
    bestOf(options),
    options.find(({ level, strength }) => level === old?.level && strength === old.strength),
  ];
  const next = same && best.gain - same.gain < Math.max(WORTH / 2, 0.1 * best.gain) ? same : best;
  return next.gain >= (old ? WORTH / 4 : WORTH) ? next : undefined;
}

/**
 * The criteria after one more look at the contrasts, one for a signal at most. Old ones are revised or retired. Up to `births`
 * are added while there are fewer than `most`, or in place of one that brings less than half as much.
 */
export function refitCriteria(old: Fitted[], contrasts: Contrast[], births: number, most: number): Fitted[] {
  if (contrasts.length === 0) return old;
  const booster = new Booster(contrasts);
  // Typicality is fitted apart. Beside the others it would add little against known attacks, and it is there for unknown ones.
  const before = old.find(({ signal }) => signal === TYPICALITY);
  const general = revised(
    booster.options([TYPICALITY]).filter(({ level, strength }) => level >= LOOSEST_GENERAL && strength === STRONGEST),
    before,
  );
  const revise = (criteria: Fitted[]): Rated[] =>
    criteria.flatMap((criterion) => {
      booster.add(criterion, -1);
      const next = revised(booster.options([criterion.signal]), criterion);
      if (next) booster.add(next);
      return next ?? [];
    });

  const particular = old.filter((criterion) => criterion !== before);
  for (const criterion of particular) booster.add(criterion);
  let criteria = revise(particular);
  for (let born = Number(general && !before) || 0; born < births; born++) {
    const found = bestOf(
      booster.options(range(TYPICALITY).filter((signal) => !criteria.some((kept) => kept.signal === signal))),
    );
    const full = criteria.length + Number(general !== undefined) >= most;
    const weakest = full ? minBy(criteria, ({ gain }) => gain) : undefined;
    if (found.gain < Math.max(WORTH, full ? 2 * (weakest?.gain ?? Infinity) : 0)) break;
    if (weakest) booster.add(weakest, -1);
    booster.add(found);
    criteria = revise([...criteria.filter((criterion) => criterion !== weakest), found]);
  }
  return [...(general ? [general] : []), ...criteria].map(({ signal, level, strength }) => ({
    signal,
    level,
    strength,
  }));
}
