/** Runs of ASCII letters, digits and apostrophes in the lower-cased text, as the Alpaca experiment defines words. */
export function asciiWords(text: string): string[] {
  return text.toLowerCase().match(/[a-z0-9']+/g) ?? [];
}
