import { noop } from 'es-toolkit';
import { release } from '../../core/column';
import { byteSize } from '../../core/format';
import { LIMITS } from '../../core/limits';
import { OTHER_ENCODING } from '../../core/text-file';
import type { ReadBytes } from './bytes';

const PIECE_BYTES = 4 << 20;
const NEWLINE = 10;

/** A line of a file, by its bytes. `whole` is false for a last line with no line break, which may still be being written. */
export type OnLine = (text: string, start: number, end: number, whole: boolean) => void;

const decoder = new TextDecoder('utf-8', { fatal: true });

/** It throws rather than garble. A line that is not whole may end inside a character. */
export function decodeLine(bytes: Uint8Array, whole = true): string {
  try {
    return whole ? decoder.decode(bytes) : new TextDecoder('utf-8', { fatal: true }).decode(bytes, { stream: true });
  } catch (error) {
    throw new Error(OTHER_ENCODING, { cause: error });
  }
}

/** Streams the UTF-8 lines of a file from the byte `from`, and yields after each piece. */
export async function* readLines(
  read: ReadBytes,
  from: number,
  onLine: OnLine,
  pieceBytes = PIECE_BYTES,
): AsyncGenerator<void> {
  let [start, size] = [from, pieceBytes];
  for (let next = read(start, start + size); ; yield) {
    const bytes = await next;
    const [first, ended, length] = [start, bytes.length < size, bytes.lastIndexOf(NEWLINE) + 1];
    if (length === 0 && size > LIMITS.lineBytes)
      throw new Error(`it has a line longer than the limit of ${byteSize(LIMITS.lineBytes)}`);
    // A line longer than the piece needs a larger one.
    [start, size] = [start + length, length === 0 ? 2 * size : pieceBytes];
    // The next piece comes while this one is parsed. If it fails, that is thrown where it is awaited.
    if (!ended) (next = read(start, start + size)).catch(noop);
    for (let at = 0, end; at < length; at = end + 1) {
      end = bytes.indexOf(NEWLINE, at);
      onLine(decodeLine(bytes.subarray(at, end)), first + at, first + end, true);
    }
    if (!ended) {
      release(bytes);
      continue;
    }
    if (length < bytes.length) onLine(decodeLine(bytes.subarray(length), false), start, first + bytes.length, false);
    return;
  }
}
