import { useCallback, useState, type RefCallback } from 'react';

export interface Size {
  width: number;
  height: number;
  /** The root font's size, which the projector setting changes. */
  rem: number;
}

/** An element's size in pixels, once it has one. It keeps the last while the element is hidden. */
export function useSize(): [RefCallback<Element>, Size | undefined] {
  const [size, setSize] = useState<Size>();
  const watch = useCallback((element: Element) => {
    const observer = new ResizeObserver(([{ contentRect }]) => {
      const { width, height } = contentRect;
      const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
      if (width > 0) setSize({ width, height, rem });
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [watch, size];
}
