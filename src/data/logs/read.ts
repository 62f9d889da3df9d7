import { sumBy, uniq } from 'es-toolkit';
import { Column } from '../../core/column';
import { byteSize, count } from '../../core/format';
import { partOf, type Job } from '../../core/job';
import { isFields } from '../../core/json';
import { LIMITS } from '../../core/limits';
import { messageOf, Refusal } from '../../core/refusal';
import type { ReadingSettings } from '../../rubric/text/reading';
import type { ColumnMap } from '../import/columns';
import { listed } from '../notes';
import type { ImportReport } from '../pool';
import { LogBuilder } from './builder';
import { titleOf, type FileBytes } from './bytes';
import type { Place } from './containers';
import { LOG_SOURCES } from './known-sources';
import type { Log } from './log';
import type { LogFile } from './log-file';
import { findParts, type FoundPart } from './parts';
import type { LogRow } from './row';
import type { HeldPart, LogSource, PendingRow, StreamedPart } from './source';

export interface LogOptions extends ReadingSettings {
  title?: string;
  map?: ColumnMap;
  /** The files are still being written: a half-written line or file is waited for, and no rows yet is no fault. */
  growing?: boolean;
  sources?: LogSource[];
}

/** A part, with what has been read of it. */
interface OpenPart extends FoundPart {
  /** By their places among the part's rows. Absent if they are not kept. */
  held?: LogRow[];
  columns: Set<string>;
}

/** Everything that is thrown away when a file turns out to have been rewritten. */
class Progress {
  readonly parts: OpenPart[] = [];
  /** By name: the size at which each file was last read. */
  readonly sizes = new Map<string, number>();
  /** For each answer, its part, and then its place in that part's file or among its held rows. */
  readonly places = { part: new Column(Int32Array), start: new Column(Float64Array), end: new Column(Float64Array) };
  readonly settled = new Map<string, unknown>();
  unread: LogFile[] = [];
  heldBytes = 0;
  /** The part that was last read again for its rows. */
  reread?: { part: HeldPart; rows: PendingRow[] };
  constructor(readonly builder: LogBuilder) {}
}

/** Reads several files as one log, and goes on from where it stopped as they grow or more appear. */
export class LogReader {
  private state: Progress;
  private files = new Map<string, FileBytes>();

  constructor(private readonly options: LogOptions = {}) {
    this.state = new Progress(new LogBuilder(options));
  }

  /** `files` are all of them as they are now, known by their names. Calls must not overlap. */
  async update(files: FileBytes[], job: Job): Promise<Log> {
    return this.read(await this.find(files, job), job);
  }

  /** The first half of `update`: the parts that have not been read yet. */
  async find(files: FileBytes[], job: Job): Promise<FoundPart[]> {
    checkLogSize(files);
    this.files = namedApart(files);
    if (this.state.parts.some((part) => this.wasRewritten(part)))
      this.state = new Progress(new LogBuilder(this.options));
    const { map = {}, sources = LOG_SOURCES } = this.options;
    const fresh = [...this.files.values()].filter(({ name }) => !this.state.sizes.has(name));
    const { parts, unread } = await findParts(fresh, sources, map, job, this.state.settled);
    this.state.unread = unread;
    return parts;
  }

  async read(found: FoundPart[], job: Job): Promise<Log> {
    const { parts, sizes, builder } = this.state;
    for (const part of found) parts.push({ ...part, columns: new Set() });
    const total = sumBy([...this.files.values()], ({ size }) => size);
    let done = 0;
    for (const [place, open] of parts.entries()) {
      const now = open.part.files.map(({ name }) => this.fileNamed(name));
      const size = sumBy(now, (file) => file.size);
      try {
        if (now.some((file) => sizes.get(file.name) !== file.size))
          await this.readPart(place, partOf(job, done / total, size / total));
      } catch (error) {
        // A part that is half read cannot be gone on from.
        this.state = new Progress(new LogBuilder(this.options));
        job.signal.throwIfAborted();
        throw error instanceof Refusal ? error : new Refusal(`${now[0].name} cannot be used: ${messageOf(error)}.`);
      }
      for (const file of now) sizes.set(file.name, file.size);
      await job.report({ done: (done += size), total });
    }
    const { state } = this;
    const title = this.options.title ?? titleOf([...this.files.values()]);
    const log = builder.build({ title, notes: this.notes(), rows: (answers) => this.rowsOf(state, answers) });
    if (log.answers.count === 0 && !this.options.growing)
      throw new Refusal(`${title} cannot be used: ${this.whyEmpty(log)}.`);
    return log;
  }

  /** The files that no source has recognised. */
  get unread(): LogFile[] {
    return this.state.unread;
  }

  /** How the files have been read so far. */
  report({ answers, refusedCount }: Log): ImportReport {
    const { parts } = this.state;
    return {
      format: uniq(parts.map(({ format }) => format)).join(', '),
      layout: uniq(parts.map(({ layout }) => layout)).join(', '),
      map: parts.find(({ part }) => part.map)?.part.map,
      unused: this.unused(),
      rowsRead: answers.count + refusedCount,
      rowsKept: answers.count,
    };
  }

  private fileNamed(name: string): FileBytes {
    const file = this.files.get(name);
    if (!file) throw new Refusal(`${name} is not there any more.`);
    return file;
  }

  private wasRewritten({ part }: OpenPart): boolean {
    return part.files.some(({ name, container }, i) => {
      const [now = -1, before = 0] = [this.files.get(name)?.size, this.state.sizes.get(name)];
      return i === 0 && 'rowOf' in part && container?.appendable ? now < before : now !== before;
    });
  }

  private async readPart(place: number, job: Job): Promise<void> {
    const { builder, places, parts } = this.state;
    const { part, columns } = parts[place];
    const take = (read: () => LogRow, file: string, number: number, start: number, end: number): LogRow | undefined => {
      let row: LogRow;
      try {
        row = read();
      } catch (error) {
        return void builder.refuse(number, `${this.files.size > 1 ? `${file}: ` : ''}${messageOf(error)}`);
      }
      builder.add(row);
      places.part.push(place);
      places.start.push(start);
      places.end.push(end);
      return row;
    };
    if ('rows' in part) {
      // Past the size that is kept, a run of many documents leaves its texts on disk too.
      this.state.heldBytes += sumBy(part.files, ({ size }) => size);
      const kept = this.state.heldBytes <= LIMITS.keptLogBytes || parts.length === 1;
      const held: LogRow[] | undefined = (parts[place].held = kept ? [] : undefined);
      let at = 0;
      for await (const { read, file, row } of part.rows()) {
        const taken = take(read, file, row, at, 0);
        if (taken && held) held[at] = taken;
        at++;
      }
      return;
    }
    const [{ name, container }] = part.files;
    await container?.scan(
      this.fileNamed(name),
      (parse, row, start, end) => take(() => rowIn(part, parse(), columns), name, row, start, end),
      job,
      this.options.growing ?? false,
    );
  }

  private async rowsOf(state: Progress, answers: number[]): Promise<LogRow[]> {
    const { parts, places } = state;
    const rows = new Array<LogRow>(answers.length);
    const wanted = new Map<number, number[]>();
    answers.forEach((answer, i) => {
      const place = places.part.get(answer);
      if (!wanted.get(place)?.push(i)) wanted.set(place, [i]);
    });
    for (const [place, slots] of wanted) {
      const { part, held } = parts[place];
      const at = slots.map((i): Place => [places.start.get(answers[i]), places.end.get(answers[i])]);
      const [{ name, container }] = part.files;
      try {
        const read =
          'rows' in part
            ? await heldRows(state, part, held, at)
            : ((await container?.again(this.fileNamed(name), at)) ?? []).map((record) => rowIn(part, record));
        slots.forEach((slot, i) => (rows[slot] = read[i]));
      } catch (error) {
        throw new Refusal(`${name} has been moved or changed since it was read; open it again.`, { cause: error });
      }
    }
    return rows;
  }

  private unused(): string[] {
    return uniq(
      this.state.parts.flatMap(({ part, columns }) => [
        ...(part.unused ?? []),
        ...[...columns].filter((column) => 'used' in part && !part.used?.includes(column)),
      ]),
    );
  }

  private notes(): string[] {
    const { parts, unread } = this.state;
    const unused = this.unused();
    const skipped = unread.map(({ name, problem }) => (problem ? `${name} (${problem})` : name));
    return uniq([
      ...parts.flatMap(({ part }) => [
        ...(('rowOf' in part && part.files[0].container?.notes) || []),
        ...(part.notes ?? []),
      ]),
      ...(unused.length > 0 ? [`Columns not used: ${listed(unused)}.`] : []),
      ...(skipped.length > 0 ? [`Files not read: ${listed(skipped)}.`] : []),
    ]);
  }

  private whyEmpty({ refused: [first] }: Log): string {
    if (first) return `every row was refused (row ${first.row}: ${first.reason})`;
    const broken = this.state.unread.find(({ problem }) => problem);
    if (broken) return this.files.size > 1 ? `${broken.name}: ${broken.problem}` : `${broken.problem}`;
    return 'no prompts with their answers were found';
  }
}

async function heldRows(state: Progress, part: HeldPart, held: LogRow[] | undefined, at: Place[]): Promise<LogRow[]> {
  if (held) return at.map(([place]) => held[place]);
  const rows = state.reread?.part === part ? state.reread.rows : [];
  if (rows.length === 0) for await (const row of part.rows()) rows.push(row);
  state.reread = { part, rows };
  return at.map(([place]) => rows[place].read());
}

function rowIn(part: StreamedPart, record: unknown, columns?: Set<string>): LogRow {
  if (!isFields(record)) throw new Error('expected an object');
  if (columns && columns.size < LIMITS.rows) for (const column in record) columns.add(column);
  return part.rowOf(record);
}

/** Files chosen from several folders may share a name. */
function namedApart(files: FileBytes[]): Map<string, FileBytes> {
  const named = new Map<string, FileBytes>();
  for (const file of files) {
    let { name } = file;
    for (let copy = 2; named.has(name); copy++) name = `${copy}/${file.name}`;
    named.set(
      name,
      name === file.name ? file : { name, size: file.size, slice: (start, end) => file.slice(start, end) },
    );
  }
  return named;
}

export function checkLogSize(files: FileBytes[]): void {
  if (files.length > LIMITS.logFiles) throw new Refusal(`A log takes at most ${count(LIMITS.logFiles)} files.`);
  if (sumBy(files, ({ size }) => size) > LIMITS.logBytes)
    throw new Refusal(`${titleOf(files)} cannot be used: a log takes at most ${byteSize(LIMITS.logBytes)}.`);
}

/** Reads several files as one log. */
export function readLog(files: FileBytes[], job: Job, options?: LogOptions): Promise<Log> {
  return new LogReader(options).update(files, job);
}
