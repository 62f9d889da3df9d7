import type { Random } from '../../core/random';

/**
 * Draws options without replacement from softmax(logits / temperature), likeliest first at temperature 0.
 * Each option waits an exponential time at its own rate and the earliest win. Every option takes its own random
 * number, so with the same stream a small change in the logits makes a small change in the draw.
 */
export function sampler(logits: Float32Array, temperature: number): (count: number, random: Random) => number[] {
  let top = -Infinity;
  for (let option = 0; option < logits.length; option++) if (logits[option] > top) top = logits[option];
  const slowness: number[] = [];
  for (let option = 0; option < logits.length; option++)
    slowness.push(temperature > 0 ? Math.exp((top - logits[option]) / temperature) : top - logits[option]);

  return (count, random) => {
    const picks: number[] = [];
    const times: number[] = [];
    for (let option = 0; option < slowness.length; option++) {
      let time = slowness[option];
      if (temperature > 0) {
        const u = random.next();
        // −ln(1 − u) ≥ u, so most options lose without a logarithm.
        if (picks.length === count && u * time >= times[count - 1]) continue;
        time *= -Math.log1p(-u);
      }
      let place = picks.length;
      for (; place > 0 && times[place - 1] > time; place--) {
        if (place === count) continue;
        picks[place] = picks[place - 1];
        times[place] = times[place - 1];
      }
      if (place === count) continue;
      picks[place] = option;
      times[place] = time;
    }
    return picks;
  };
}
