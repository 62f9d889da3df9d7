/** The first row is the header. */
export type RowSource = () => string[][] | Promise<string[][]>;

export const rowSources = new WeakMap<Element, RowSource>();

/** A `ref` for a table that draws only some of its rows or figures. It is saved as these rows, and not as it is drawn. */
export function savedAs(rows: RowSource): (table: HTMLTableElement | null) => void {
  return (table) => void (table && rowSources.set(table, rows));
}
