import 'katex/dist/katex.min.css';
import type { ReactNode } from 'react';
import { Prose } from './Prose';
import rehypeKatex from 'rehype-katex';
import remarkMath from 'remark-math';
import { MATHS } from '../../open/figures';

const DOLLAR = '$'.charCodeAt(0);

/** A rule of the Markdown parser, as far as it is used here. It gives the parser's next state. */
interface Construct {
  tokenize(this: { now(): { offset: number } }, effects: unknown, ok: unknown, notOk: unknown): unknown;
}

/** remark-math takes any two dollar signs for maths. Listed after it, this lets maths begin only where `MATHS` does. */
function sparePrices(this: { data(): unknown }, text: string): void {
  const { micromarkExtensions } = this.data() as { micromarkExtensions: { text: Record<number, Construct> }[] };
  const maths = micromarkExtensions[micromarkExtensions.length - 1].text[DOLLAR];
  const [{ tokenize }, here] = [maths, new RegExp(MATHS, 'y')];
  maths.tokenize = function (effects, ok, notMaths) {
    here.lastIndex = this.now().offset;
    return here.test(text) ? tokenize.call(this, effects, ok, notMaths) : notMaths;
  };
}

/** Without `trust`, KaTeX makes no link and loads no picture. `maxSize` keeps a formula from covering the page. */
export default function Maths({ text }: { text: string }): ReactNode {
  return (
    <Prose
      text={text}
      remarkPlugins={[remarkMath, [sparePrices, text]]}
      rehypePlugins={[[rehypeKatex, { maxSize: 10, strict: 'ignore' }]]}
    />
  );
}
