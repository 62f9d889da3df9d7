import { lazy, Suspense, type ReactNode } from 'react';
import { MATHS } from '../../open/figures';
import { Prose } from './Prose';

const Maths = lazy(() => import('./Maths'));

/** KaTeX is larger than all the rest, and loads only for a note that may hold maths. */
export default function Markdown({ text }: { text: string }): ReactNode {
  const plain = <Prose text={text} />;
  return MATHS.test(text) ? (
    <Suspense fallback={plain}>
      <Maths text={text} />
    </Suspense>
  ) : (
    plain
  );
}
