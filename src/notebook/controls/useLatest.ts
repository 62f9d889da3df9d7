import { startTransition, useEffect, useRef, useState } from 'react';
import { messageOf } from '../../core/refusal';

interface Latest<Value> {
  value?: Value;
  error?: string;
}

/**
 * The result of `load`, which must be memoised. The last value stays on screen while the next one loads,
 * and requests that a newer one has overtaken are never sent, so scrubbing does not queue work.
 */
export function useLatest<Value>(load: () => Promise<Value>): Latest<Value> {
  const [latest, setLatest] = useState<Latest<Value>>({});
  const queue = useRef(Promise.resolve());
  useEffect(() => {
    let wanted = true;
    queue.current = queue.current.then(async () => {
      if (!wanted) return;
      await load().then(
        (value) => startTransition(() => setLatest({ value })),
        (error: unknown) => setLatest({ error: messageOf(error) }),
      );
    });
    return () => {
      wanted = false;
    };
  }, [load]);
  return latest;
}
