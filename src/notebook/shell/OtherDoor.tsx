import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';

/** For those who came with files of their own, and not for a lesson. */
export function OtherDoor(): ReactNode {
  return (
    <a className="other-door" href="#/analyse">
      <b>
        Have a real run or rubric? <ArrowRight />
      </b>
      <span className="quiet">Drop its files anywhere on this page.</span>
    </a>
  );
}
