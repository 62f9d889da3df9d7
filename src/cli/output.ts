import { createJob, type Job } from '../core/job';

/** Columns padded to their widest cell: the first to the left, the others to the right. */
export function table(rows: string[][]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const pad = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]);
  return rows.map((row) => row.map(pad).join('   ').trimEnd()).join('\n');
}

/** Runs work with its progress on standard error: one line rewritten in a terminal, a line every few seconds in a log. */
export async function withProgress<T>(label: string, work: (job: Job) => Promise<T>): Promise<T> {
  const { stderr } = process;
  const clear = '\r\x1b[K';
  let shown = performance.now();
  const job = createJob(({ done, total, label: counted }) => {
    if (performance.now() - shown < (stderr.isTTY ? 100 : 5000)) return;
    shown = performance.now();
    const line = counted
      ? `${label}: ${done} of ${total} ${counted}`
      : `${label}: ${Math.floor((100 * done) / total)}%`;
    stderr.write(stderr.isTTY ? clear + line : `${line}\n`);
  });
  try {
    return await work(job);
  } finally {
    if (stderr.isTTY) stderr.write(clear);
  }
}
