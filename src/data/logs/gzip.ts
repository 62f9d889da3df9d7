import { Gunzip } from 'fflate';
import { byteSize } from '../../core/format';
import { LIMITS } from '../../core/limits';
import { messageOf } from '../../core/refusal';
import { bytesOf, type FileBytes, type ReadBytes } from './bytes';

/** Deflate packs by a thousand at most, which bounds what one piece can become. */
const PIECE_BYTES = 1 << 16;

/**
 * Reads a gzipped file by its unpacked bytes, holding only those last asked for. Going back starts it again. The
 * platform's own stream will not do: it refuses a file that was appended to, as Python's `gzip.open(path, "a")` does.
 */
export class Unpacking {
  /** The packed bytes read so far. */
  done = 0;
  private gunzip?: Gunzip;
  /** The unpacked bytes from `start` to `end`. */
  private held = { chunks: [] as Uint8Array[], start: 0, end: 0 };
  private turn: Promise<unknown> = Promise.resolve();

  /** A file that is `growing` may end anywhere. */
  constructor(
    private readonly file: FileBytes,
    private readonly growing: boolean,
  ) {}

  readonly read: ReadBytes = (start, end) => {
    const bytes = this.turn.then(() => this.readNow(start, end));
    this.turn = bytes.catch(() => (this.gunzip = undefined));
    return bytes;
  };

  private async readNow(start: number, end: number): Promise<Uint8Array> {
    if (!this.gunzip || start < this.held.start) {
      [this.done, this.held] = [0, { chunks: [], start: 0, end: 0 }];
      this.gunzip = new Gunzip((chunk) => {
        this.held.chunks.push(chunk);
        this.held.end += chunk.length;
      });
    }
    const { held, file } = this;
    for (;;) {
      while (held.chunks.length > 0 && held.start + held.chunks[0].length <= start)
        held.start += held.chunks.shift()?.length ?? 0;
      if (held.end >= end || this.done >= file.size) break;
      const piece = await bytesOf(file, this.done, (this.done += PIECE_BYTES));
      try {
        this.gunzip.push(piece, this.done >= file.size && !this.growing);
      } catch (error) {
        throw new Error(`it cannot be read as gzip (${messageOf(error)})`, { cause: error });
      }
      if (held.end > LIMITS.logBytes)
        throw new Error(`once unpacked, it is larger than the limit of ${byteSize(LIMITS.logBytes)}`);
    }
    const bytes = new Uint8Array(Math.max(0, Math.min(end, held.end) - start));
    let at = held.start - start;
    for (const chunk of held.chunks) {
      if (at < bytes.length) bytes.set(chunk.subarray(Math.max(0, -at), bytes.length - at), Math.max(0, at));
      at += chunk.length;
    }
    return bytes;
  }
}
