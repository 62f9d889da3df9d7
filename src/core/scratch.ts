/**
 * Room for arrays that are needed only for a moment. A typed array's own buffer is slow to allocate and to collect, and
 * reading one answer takes a dozen.
 */
export class Scratch {
  private buffer = new ArrayBuffer(0);
  private used = 0;

  /** Later arrays take over the room of all earlier ones. */
  clear(): void {
    this.used = 0;
  }

  /** Filled with zeros. */
  take<Values extends Float32Array | Int32Array | Uint8Array>(
    Type: { new (buffer: ArrayBuffer, offset: number, length: number): Values; BYTES_PER_ELEMENT: number },
    length: number,
  ): Values {
    const bytes = 4 * Math.ceil((length * Type.BYTES_PER_ELEMENT) / 4);
    // Arrays that were handed out keep the old buffer.
    if (this.used + bytes > this.buffer.byteLength)
      [this.buffer, this.used] = [new ArrayBuffer(2 * (this.used + bytes)), 0];
    const values = new Type(this.buffer, this.used, length);
    this.used += bytes;
    values.fill(0);
    return values;
  }
}
