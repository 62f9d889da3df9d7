import { useCallback, useSyncExternalStore } from 'react';
import { useStore } from 'zustand';
import type { Cell } from './cell';
import type { Lookup } from './figures';
import { outputsOf } from './kinds';

/** The nearest cell that fits. The caller renders again when that is another cell, or its spec, data or results change. */
export function useNearest<Spec>(
  from: { id: string; notebook: Cell['notebook'] },
  fits: (cell: Cell) => boolean,
  side: 'above' | 'below' = 'above',
): Cell<Spec> | undefined {
  const { notebook } = from;
  const order = useStore(notebook.store, ({ doc }) => doc.cells);
  const find = (): Cell | undefined => {
    const place = order.findIndex(({ id }) => id === from.id);
    const below = side === 'below' ? notebook.cells.slice(place + 1).find(fits) : undefined;
    return below ?? notebook.nearest(from.id, fits);
  };
  const subscribe = useCallback(
    (notify: () => void) => {
      const ends = order.length > 0 ? notebook.cells.map(({ store }) => store.subscribe(notify)) : [];
      return () => ends.forEach((end) => end());
    },
    [notebook, order],
  );
  useSyncExternalStore(subscribe, () => find()?.state);
  return find() as Cell<Spec> | undefined;
}

/** The figures of the nearest cell that has any. `obstacle` says why they will not come however long one waits. */
export function useFigures(
  from: { id: string; notebook: Cell['notebook'] },
  side: 'above' | 'below',
): { lookup: Lookup; obstacle?: string } {
  const source = useNearest(from, ({ state }) => state.module?.figure !== undefined, side);
  const loaded = useNearest(from, ({ state }) => !state.module && !state.loadError) === undefined;
  const lookup: Lookup = (name) => source?.state.module?.figure?.(source, name);
  if (!source) return { lookup, obstacle: loaded ? 'No cell in this notebook computes them.' : undefined };
  const { data } = source.state;
  const unfit = data && outputsOf(source).every(({ ready, kind }) => kind.optional || !ready);
  return {
    lookup,
    obstacle: unfit ? `The cell that computes them cannot run on ${data.summary.title} as it is set up.` : undefined,
  };
}
