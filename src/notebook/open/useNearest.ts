import { useCallback, useSyncExternalStore } from 'react';
import { useStore } from 'zustand';
import type { Cell } from './cell';
import type { Lookup } from './figures';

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

/** The figures of the nearest cell that has any. */
export function useFigures(from: { id: string; notebook: Cell['notebook'] }, side: 'above' | 'below'): Lookup {
  const source = useNearest(from, ({ state }) => state.module?.figure !== undefined, side);
  return (name) => source?.state.module?.figure?.(source, name);
}
