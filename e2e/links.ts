import { gzipSync } from 'node:zlib';

export const note = (text: string) => ({ kind: 'note', spec: { text } });

export const runCell = (shared: object = { rounds: 3, steps: 4 }, method = 'dynamic-rubric') => ({
  kind: 'run',
  spec: { seed: 0, shared, entries: [{ method, settings: {} }] },
});

/** A link as docs/notebook.md describes it, made without the app's own code. */
export function linkTo(cells: object[], doc = {}) {
  const whole = {
    title: 'A test',
    lede: '',
    hideControls: false,
    cells: cells.map((cell, i) => ({ id: `c${i}`, ...cell })),
    ...doc,
  };
  return `#/link/${gzipSync(JSON.stringify({ formatVersion: 1, doc: whole })).toString('base64url')}`;
}
