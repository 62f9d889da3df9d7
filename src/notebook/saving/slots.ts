import type { Cell } from '../open/cell';

/** The cell that each slot of the page shows, so that a table or a chart can tell where its figures come from. */
export const cellsBySlot = new WeakMap<Element, Cell>();
