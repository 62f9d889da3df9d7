/** Text without the code fence that it was copied in. Its lines keep their numbers. */
export function unfenced(text: string): string {
  const opening = /^\s*```\w*(?=\r?\n)/.exec(text.slice(0, 100));
  return opening && text.trimEnd().endsWith('\n```') ? text.trimEnd().slice(opening[0].length, -3) : text;
}

/** Whether a spreadsheet's row only sums those above it. */
export function isTotalRow(cells: string[]): boolean {
  const [name, ...rest] = cells.filter((cell) => cell.trim());
  return /^\s*(?:grand )?total:?\s*$/i.test(name ?? '') && rest.every((cell) => /^[\d\s.,%+\-−]+$/.test(cell));
}
