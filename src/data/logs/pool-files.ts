import { sumBy } from 'es-toolkit';
import { byteSize } from '../../core/format';
import { LIMITS } from '../../core/limits';
import { messageOf } from '../../core/refusal';
import { readDataFile } from '../import/read';
import { rowsOfPool } from './pools';
import type { HeldPart, LogSource, PendingRow } from './source';

/** Any layout that is read as a pool, so that several such files make one set too. */
export const POOL_FILES: LogSource = {
  layout: 'pool',
  lastResort: true,
  async open(files, map, job) {
    const parts: HeldPart[] = [];
    const readable = files.filter(({ sample }) => sample.length > 0);
    if (sumBy(readable, ({ size }) => size) > LIMITS.fileBytes)
      throw new Error(
        `only a log may be larger than the limit of ${byteSize(LIMITS.fileBytes)}, and no log’s layout was recognised`,
      );
    for (const file of readable) {
      try {
        const { data } = await readDataFile(
          await file.whole(),
          job,
          Object.keys(map).length > 0 ? map : undefined,
          file.container?.records,
        );
        const rows = data.kind === 'pool' ? rowsOfPool(data) : [];
        const refused = data.refused.map(({ row, reason }): PendingRow => {
          const read = (): never => {
            throw new Error(reason);
          };
          return { file: file.name, row, read };
        });
        const kept = rows.map((row, i) => ({ file: file.name, row: i + 1, read: () => row }));
        const { unused } = data.imported;
        if (rows.length > 0) parts.push({ files: [file], unused, rows: () => [...kept, ...refused] });
      } catch (error) {
        job.signal.throwIfAborted();
        file.problem = messageOf(error).replace(`${file.name} cannot be used: `, '').replace(/\.$/, '');
      }
    }
    return parts;
  },
};
