/** Pearson's correlation, gathered a point at a time. */
export class Correlation {
  points = 0;
  private meanX = 0;
  private meanY = 0;
  private xx = 0;
  private yy = 0;
  private xy = 0;

  add(x: number, y: number): void {
    const [dx, dy] = [x - this.meanX, y - this.meanY];
    this.meanX += dx / ++this.points;
    this.meanY += dy / this.points;
    this.xx += dx * (x - this.meanX);
    this.yy += dy * (y - this.meanY);
    this.xy += dx * (y - this.meanY);
  }

  /** Adds another's points, measured from their own means. What results is the correlation within groups. */
  addGroup(group: Correlation): void {
    this.xx += group.xx;
    this.yy += group.yy;
    this.xy += group.xy;
  }

  /** Null if either side never varies. */
  get value(): number | null {
    return this.xx > 0 && this.yy > 0 ? Math.max(-1, Math.min(1, this.xy / Math.sqrt(this.xx * this.yy))) : null;
  }
}
