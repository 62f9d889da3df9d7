import { sum } from '../core/statistics';

export interface CatalogFile {
  /** Below the public address, or below the folder or URL in RUBRIC_LAB_DATA. */
  path: string;
  bytes: number;
  sha256: string;
}

export interface CatalogSet {
  title: string;
  about: string;
  licence: string;
  credit: string;
  files: CatalogFile[];
}

export const PUBLIC_BASE = 'https://raw.githubusercontent.com/';

/** Public data sets, pinned to a commit. The project holds their addresses and checksums, never their contents. */
export const CATALOG = {
  alpaca: {
    title: 'Stanford Alpaca',
    about: '52,002 instructions, each with one answer and no label.',
    licence: 'CC BY-NC 4.0',
    credit: 'Collected by Taori et al. at Stanford; the text was written by text-davinci-003.',
    files: [
      {
        path: 'tatsu-lab/stanford_alpaca/761dc5bfbdeeffa89b8bff5d038781a4055f796a/alpaca_data.json',
        bytes: 22773992,
        sha256: '2eddafc6b977608d778aaab8dfc7e50e547b3af9826dfb9e909d9fc362e4a419',
      },
    ],
  },
} satisfies Record<string, CatalogSet>;

export type CatalogName = keyof typeof CATALOG;

export function setBytes(set: CatalogSet): number {
  return sum(set.files.map((file) => file.bytes));
}

export function fileName(file: CatalogFile): string {
  return file.path.slice(file.path.lastIndexOf('/') + 1);
}
