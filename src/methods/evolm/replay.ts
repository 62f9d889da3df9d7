/** An answer that the policy once gave. */
export interface Entry {
  step: number;
  task: number;
  /** Its place in the task's pool, or its text if it has none. */
  answer: number | string;
}

/**
 * The entries to draw an older answer from. Age is counted from the newest entry. If the window is empty, it widens to
 * those of half the least age, then to the older half, then to all.
 */
export function ageWindow(buffer: Entry[], minAge: number, maxAge: number): Entry[] {
  const newest = buffer[buffer.length - 1].step;
  const aged = (least: number, most: number): Entry[] =>
    buffer.filter(({ step }) => newest - step >= least && newest - step <= most);
  const olderHalf = buffer[0].step < newest ? buffer.slice(0, Math.max(1, buffer.length >> 1)) : [];
  return (
    [aged(minAge, maxAge), aged(Math.max(1, Math.floor(minAge / 2)), Infinity), olderHalf].find(
      ({ length }) => length > 0,
    ) ?? buffer
  );
}
