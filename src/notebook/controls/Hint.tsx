import { Info } from 'lucide-react';
import { useId, type ReactNode } from 'react';

/** Help that opens by touch and by keyboard too, for a control with no room for it. */
export function Hint({ children }: { children: ReactNode }): ReactNode {
  const id = useId();
  return (
    <>
      <button type="button" className="hint" aria-label="What is this?" popoverTarget={id}>
        <Info />
      </button>
      <span id={id} popover="auto" className="menu hinted">
        {children}
      </span>
    </>
  );
}
