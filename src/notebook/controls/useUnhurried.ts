import { startTransition, useEffect, useEffectEvent, useState } from 'react';
import type { StoreApi } from 'zustand';

/** A value from a store, rendered as a transition: in short slices that never hold up the page's thread. */
export function useUnhurried<State, Value>(store: StoreApi<State>, select: (state: State) => Value): Value {
  const [value, setValue] = useState(() => select(store.getState()));
  const follow = useEffectEvent(() => startTransition(() => setValue(() => select(store.getState()))));
  useEffect(() => {
    follow();
    return store.subscribe(() => follow());
  }, [store]);
  return value;
}
