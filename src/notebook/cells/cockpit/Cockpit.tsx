import { Activity, useState, type ReactNode, type Ref } from 'react';
import { createPointer, PointerContext } from '../../charts/pointer';
import './cockpit.css';

/** The views under the charts. */
export const PANES = { picture: 'Live picture', evidence: 'Evidence', criteria: 'Criteria', more: 'More charts' };
export type PaneName = keyof typeof PANES;

/** The one-screen layout of a run, simulated or logged. Whatever is pointed at in it is lit in all its views. */
export function Cockpit({ ref, children }: { ref?: Ref<HTMLDivElement>; children: ReactNode }): ReactNode {
  const [pointer] = useState(createPointer);
  return (
    <PointerContext value={pointer}>
      <div ref={ref} className="cockpit">
        {children}
      </div>
    </PointerContext>
  );
}

/** One of the views under the charts. It costs nothing until it is first shown, and then keeps its state while hidden. */
export function Pane({ shown, children }: { shown: boolean; children: ReactNode }): ReactNode {
  const [opened, setOpened] = useState(shown);
  if (shown && !opened) setOpened(true);
  return opened && <Activity mode={shown ? 'visible' : 'hidden'}>{children}</Activity>;
}
