import { ListTree } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';

interface Entry {
  target: HTMLElement;
  text: string;
  /** The kind of cell that it begins. A heading further down a cell has none. */
  kind?: string;
}

const HEADINGS = 'h2, h3:not(figure *, dialog *, li *, details *), .prediction b';

/** From the page itself, since a cell's headings depend on its data and its results. */
function readEntries(): Entry[] {
  return [...document.querySelectorAll<HTMLElement>('main .slot')].flatMap((slot) => {
    const kind = slot.querySelector('.kind')?.textContent ?? 'Note';
    const found = [...slot.querySelectorAll<HTMLElement>(HEADINGS)].filter((heading) => heading.checkVisibility());
    const [first, ...rest] = found;
    return [
      { target: slot, kind, text: (first ?? slot.querySelector('p') ?? slot).textContent },
      ...rest.map((target) => ({ target, text: target.textContent })),
    ];
  });
}

export function Outline(): ReactNode {
  const menu = useRef<HTMLDivElement>(null);
  const [{ entries, current }, setShown] = useState({ entries: [] as Entry[], current: 0 });
  const open = (): void => {
    const found = readEntries();
    const passed = found.findLastIndex(({ target }) => target.getBoundingClientRect().top < innerHeight / 4);
    setShown({ entries: found, current: Math.max(0, passed) });
  };
  const go = (target: HTMLElement): void => {
    menu.current?.hidePopover();
    target.tabIndex = -1;
    target.focus({ preventScroll: true });
    target.scrollIntoView({ block: 'start' });
  };
  return (
    <>
      <button
        type="button"
        className="icon"
        aria-label="Outline"
        title="Outline"
        popoverTarget="outline"
        onClick={open}
      >
        <ListTree />
      </button>
      <div
        ref={menu}
        id="outline"
        popover="auto"
        className="menu outline"
        role="navigation"
        aria-label="Cells of this notebook"
        onToggle={({ newState }) => newState === 'closed' && setShown({ entries: [], current: 0 })}
      >
        {entries.map(({ target, text, kind }, i) => (
          <button
            key={i}
            type="button"
            aria-current={i === current ? 'location' : undefined}
            onClick={() => go(target)}
          >
            <span className="kind">{kind}</span> <span className={kind ? '' : 'quiet'}>{text}</span>
          </button>
        ))}
      </div>
    </>
  );
}
