import { createContext, use, useState, type DOMAttributes } from 'react';
import { createStore, useStore, type StoreApi } from 'zustand';

/** A moment on the time axis, an answer by its key, and a criterion by its text. */
export interface Pointed {
  time?: number;
  answer?: string;
  criterion?: string;
}

/** What is under the pointer or has the focus, and what was last clicked. The views of one cell light both. */
export type Pointer = StoreApi<{ hovered: Pointed; pinned: Pointed }>;

export const createPointer = (): Pointer => createStore(() => ({ hovered: {}, pinned: {} }));

export const PointerContext = createContext<Pointer | undefined>(undefined);

/** The cell's pointer, or for a chart that stands alone, its own. */
export function usePointer(): Pointer {
  const [own] = useState(createPointer);
  return use(PointerContext) ?? own;
}

export function usePointed<Key extends keyof Pointed>(pointer: Pointer, key: Key): Pointed[Key] {
  return useStore(pointer, ({ hovered, pinned }) => hovered[key] ?? pinned[key]);
}

/** The handlers of an element that stands for something. */
export function pointsAt(pointer: Pointer, hovered: Pointed): DOMAttributes<Element> {
  const enter = (): void => pointer.setState({ hovered });
  const leave = (): void => pointer.setState({ hovered: {} });
  return { onPointerEnter: enter, onPointerLeave: leave, onFocus: enter, onBlur: leave };
}

/** Keeps an answer or a criterion lit, or lets it go if it was. */
export function togglePin(pointer: Pointer, key: 'answer' | 'criterion', value: string): void {
  pointer.setState(({ pinned }) => ({ pinned: { ...pinned, [key]: pinned[key] === value ? undefined : value } }));
}
