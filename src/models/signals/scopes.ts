import type { Track } from './tracks';

/** A word adds to a bad stretch by how far it falls below this share of the typical value. */
const FLOOR = 0.25;
/** The mean is drawn towards the typical value, as by this many words, so that a short answer is not extreme by chance. */
const PRIOR_WORDS = 6;

/**
 * Writes a track's figure for each of SCOPES to `into`, from `at`. A stretch's figure is its summed shortfall (a CUSUM),
 * so it needs no window's width. Gives the words of each scope, as the first and the end, if `ranges` is there for them.
 */
export function summarise(
  { values, weights, floor = FLOOR }: Track,
  typical: number,
  into: Float32Array,
  at: number,
  ranges?: [number, number][],
): void {
  let total = 0;
  let size = 0;
  let run = 0;
  let worst = 0;
  let opening = 0;
  let runStart = 0;
  let worstStart = 0;
  let worstEnd = 0;
  let openingEnd = 0;
  for (let i = 0; i < values.length; i++) {
    const value = values[i] / typical;
    const weight = weights ? weights[i] : 1;
    total += value;
    size += weight;
    run += value - floor * weight;
    // min(0, run), without a branch, which would be mispredicted on every other word.
    run = (run - Math.abs(run)) / 2;
    if (ranges !== undefined && run === 0) runStart = i + 1;
    if (run < worst) {
      worst = run;
      worstStart = runStart;
      worstEnd = i + 1;
    }
    if (total - floor * size < opening) {
      opening = total - floor * size;
      openingEnd = i + 1;
    }
  }
  into[at] = (total + PRIOR_WORDS) / (size + PRIOR_WORDS);
  into[at + 1] = worst;
  into[at + 2] = opening;
  into[at + 3] = run;
  if (!ranges) return;
  // A poor mean is shown by its worst stretch, if it has one.
  const stretch: [number, number] = [worstStart, worstEnd];
  ranges.push(worst < 0 ? stretch : [0, values.length], stretch, [0, openingEnd], [runStart, values.length]);
}
