import MarkdownIt, { type Token } from 'markdown-it';

// CommonMark with GitHub's tables. Tags stay text, and a line that looks like a link's definition stays in the answer.
export const parser = new MarkdownIt().disable(['reference', 'html_block']);

/**
 * The parser's state, made once. Building its own for each text, which looks at every character to find the lines,
 * takes the parser longer than its rules do.
 */
class ReusedState extends parser.block.State {
  load(source: string): void {
    const { bMarks, eMarks, tShift, sCount, bsCount } = this;
    let line = 0;
    for (let start = 0; ; line++) {
      let first = start;
      let column = 0;
      for (; first < source.length; first++) {
        const code = source.charCodeAt(first);
        if (code !== 32 && code !== 9) break;
        column += code === 9 ? 4 - (column % 4) : 1;
      }
      // Spaces at the very end are no line. The parser expects one empty entry after the last line.
      const over = first >= source.length;
      const end = over ? -1 : source.indexOf('\n', first);
      bMarks[line] = over ? source.length : start;
      eMarks[line] = end < 0 ? source.length : end;
      tShift[line] = over ? 0 : first - start;
      sCount[line] = over ? 0 : column;
      bsCount[line] = 0;
      if (over) break;
      start = eMarks[line] + 1;
    }
    this.src = source;
    this.lineMax = line;
    this.line = 0;
    this.tight = false;
    this.parentType = 'root';
    this.tokens = [];
    this.env = {};
  }

  override getLines(begin: number, end: number, indent: number, keepLastBreak: boolean): string {
    const plainLine =
      end === begin + 1 && !keepLastBreak && indent === this.tShift[begin] && indent === this.sCount[begin];
    return plainLine
      ? this.src.slice(this.bMarks[begin] + indent, this.eMarks[begin])
      : super.getLines(begin, end, indent, keepLastBreak);
  }
}

const state = new ReusedState('', parser, {}, []);

/** The block tokens that `parser.parse` gives, without the inline ones inside them. */
export function blockTokens(text: string): Token[] {
  const source = text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
  state.load(source.includes('\0') ? source.replaceAll('\0', '\ufffd') : source);
  parser.block.tokenize(state, 0, state.lineMax);
  return state.tokens;
}
