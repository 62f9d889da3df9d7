/** A cell is data. No cell holds code. */
export type CellSpec =
  | { kind: 'note'; title: string; paragraphs: string[] }
  | { kind: 'pool-data' | 'pool-run' | 'compare' | 'models' | 'model-tools' }
  | { kind: 'alpaca-data' | 'alpaca-run' | 'alpaca-result' | 'alpaca-sweep' | 'alpaca-repairs' };

export interface Notebook {
  /** Its address is `#/id`. */
  id: string;
  tab: string;
  title: string;
  lede: string;
  cells: CellSpec[];
}
