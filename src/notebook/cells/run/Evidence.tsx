import { memo, Suspense, useState, type ReactNode } from 'react';
import { viewOf, type Moment, type VariantProps } from './view';

/** What lies behind the round on show, for the variant in focus. */
export const Evidence = memo(function Evidence({ runner, variant, cursor }: VariantProps): ReactNode {
  const [loaded, setLoaded] = useState<Moment>();
  const shown = loaded ?? { variant, cursor };
  const behind = shown.variant.resultKey !== variant.resultKey || shown.cursor !== cursor;
  const partWay = shown.variant.part && shown.cursor === shown.variant.records.length - 1;
  const { Evidence: Body } = viewOf(variant.spec);

  return (
    <section className="pane stack evidence" aria-label="Evidence" data-run={shown.variant.title} aria-busy={behind}>
      <h3>
        The evidence, {partWay ? `part-way through round ${shown.cursor + 1}` : `at round ${shown.cursor}`}
        {shown.variant.resultKey !== variant.resultKey && `, of ${shown.variant.title}`}
      </h3>
      <Suspense fallback={<div className="loading" role="status" aria-label="Loading the evidence" />}>
        <Body runner={runner} variant={variant} cursor={cursor} onShow={setLoaded} />
      </Suspense>
    </section>
  );
});
