import { clamp } from 'es-toolkit';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { IconButton } from '../controls/IconButton';
import type { OpenNotebook } from '../open/notebook';

const STEPS: Record<string, number | undefined> = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };
const TYPED_IN = 'textarea, input:not([type]), input[type="password"]';
const ARROWED = 'input, select, .scroll, [role="slider"]';

/** A clicker's page keys always turn the slide. So do the arrows, unless someone is typing or has tabbed to a control that needs them. */
function useSlideKeys({ store }: OpenNotebook): void {
  useEffect(() => {
    let tabbed = false;
    const listen = (event: KeyboardEvent): void => {
      const [{ key }, target] = [event, event.target as Element];
      const { presenting = 0, doc } = store.getState();
      tabbed ||= key === 'Tab';
      if (event.altKey || event.ctrlKey || event.metaKey || document.querySelector('dialog[open], :popover-open'))
        return;
      if (key === 'Escape' && !target.matches(TYPED_IN)) store.setState({ presenting: undefined });
      const step = STEPS[key];
      if (!step || (key.startsWith('Arrow') && (target.matches(TYPED_IN) || (tabbed && target.matches(ARROWED)))))
        return;
      event.preventDefault();
      event.stopPropagation();
      store.setState({ presenting: clamp(presenting + step, 0, doc.cells.length) });
    };
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    addEventListener('keydown', listen, options);
    addEventListener('pointerdown', () => (tabbed = false), options);
    return () => listening.abort();
  }, [store]);
}

/** It takes the place of the page's own bar, and so covers nothing. */
export function SlideBar({ notebook, slide }: { notebook: OpenNotebook; slide: number }): ReactNode {
  const slides = notebook.cells.length + 1;
  const go = (presenting?: number) => () => notebook.store.setState({ presenting });
  useSlideKeys(notebook);
  useEffect(() => void scrollTo(0, 0), [slide]);
  return (
    <>
      <div className="row grow slides" role="navigation" aria-label="Presentation">
        <IconButton label="Previous slide" disabled={slide === 0} onClick={go(slide - 1)}>
          <ChevronLeft />
        </IconButton>
        <span role="status">
          {slide + 1} of {slides}
        </span>
        <IconButton label="Next slide" disabled={slide + 1 >= slides} onClick={go(slide + 1)}>
          <ChevronRight />
        </IconButton>
      </div>
      <button type="button" onClick={go()}>
        Stop presenting
      </button>
    </>
  );
}
