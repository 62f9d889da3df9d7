/** A sentence for each count that is not zero. */
export function countedNotes(counted: [count: number, what: string][]): string[] {
  return counted.flatMap(([count, what]) => (count > 0 ? `${what}: ${count}.` : []));
}
