import { ChevronLeft, ChevronRight, Undo2 } from 'lucide-react';
import { useCallback, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import type { DataInput } from '../../../../workers/pool';
import {
  placeKey,
  QUEUE_PAGE,
  type UserVerdict,
  type QueueItem,
  type QueueSpec,
} from '../../../analysis/agreement/report.meta';
import { count } from '../../../core/format';
import { IconButton } from '../../controls/IconButton';
import { Notice } from '../../controls/Notice';
import { useLatest } from '../../controls/useLatest';
import { currentLab } from '../../stores/compute';
import { userJudgeOf, userVerdicts, saveUserVerdicts, type AgreementCell } from './measuring';
import { choicesOf, Question, Revealed } from './Question';

interface Props {
  cell: AgreementCell;
  data: DataInput;
  spec: QueueSpec;
  /** The disagreements are with the person's own verdicts, so every item has one already. */
  reviewing: boolean;
}

/** What to put back, to undo a verdict. */
interface Step {
  position: number;
  item: QueueItem;
  before?: UserVerdict;
}

/** One item at a time, by keyboard. The list is fixed when the queue opens, so that a verdict never moves it. */
export function Queue({ cell, data, spec: given, reviewing }: Props): ReactNode {
  const [spec] = useState(() => ({ ...given, own: userJudgeOf(cell) }));
  const [moved, setMoved] = useState(reviewing ? 0 : undefined);
  const [steps, setSteps] = useState<Step[]>([]);
  const [open, setOpen] = useState(false);
  /** Undo takes a verdict back, but not the sight of the judges'. */
  const revealed = useRef(new Set<string>());
  const frame = useRef<HTMLDivElement>(null);
  const from = moved === undefined ? undefined : moved - (moved % QUEUE_PAGE);
  const { value: page, error } = useLatest(
    useCallback(
      async () => (await currentLab()).lab.call('agreementQueue', { data, spec, position: from }),
      [data, spec, from],
    ),
  );
  if (!page) return error ? <Notice kind="error">{error}</Notice> : <div className="loading" />;
  if (page.total === 0)
    return (
      <p className="veiled">
        {spec.judge === undefined
          ? 'There is no criterion here for a person to judge.'
          : 'The judge and the reference never disagree here.'}
      </p>
    );

  const position = moved ?? page.start;
  const item: QueueItem | undefined = page.items[position - page.from];
  const verdictOn = ({ at }: QueueItem): UserVerdict | undefined =>
    userVerdicts(cell).find((one) => placeKey(one) === placeKey(at));
  const mine = item && verdictOn(item);
  const last = steps.at(-1);
  const go = (to: number): void => {
    setMoved(Math.max(0, Math.min(to, page.total)));
    // The button that was pressed may be gone with its item.
    frame.current?.focus({ preventScroll: true });
  };
  const put = ({ at }: QueueItem, verdict?: UserVerdict): void =>
    saveUserVerdicts(cell, [
      ...userVerdicts(cell).filter((one) => placeKey(one) !== placeKey(at)),
      ...(verdict ? [verdict] : []),
    ]);
  /** Without `met`, it takes the verdict back. */
  const give = (met?: number): void => {
    if (!item || (met === undefined && !mine)) return;
    const contested = mine ? mine.contested : spec.judge !== undefined;
    const seen = mine ? mine.seen || mine.met !== met : open || revealed.current.has(placeKey(item.at));
    revealed.current.add(placeKey(item.at));
    put(item, met === undefined ? undefined : { ...item.at, met, contested, seen });
    setSteps([...steps, { position, item, before: mine }]);
    go(met === undefined ? position : position + 1);
  };
  const undo = (): void => {
    if (!last) return;
    put(last.item, last.before);
    setSteps(steps.slice(0, -1));
    go(last.position);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const key = event.key.toLowerCase();
    const held = event.ctrlKey || event.metaKey;
    const choice = item && choicesOf(item).find(({ keys }) => keys.includes(key));
    const others = new Map([
      ['arrowleft', () => go(position - 1)],
      ['arrowright', () => go(position + 1)],
      ['backspace', () => give()],
      ['u', undo],
    ]);
    const act = held ? key === 'z' && !event.shiftKey && undo : choice ? () => give(choice.met) : others.get(key);
    if (!act || event.altKey) return;
    // The notebook has an undo of its own, and a presentation its arrows.
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat || key.startsWith('arrow')) act();
  };

  const lastGiven = last && verdictOn(last.item);
  return (
    <div
      ref={frame}
      className="queue stack"
      role="group"
      aria-label="Queue of criteria to judge"
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div className="row">
        <IconButton label="Previous (←)" disabled={position === 0} onClick={() => go(position - 1)}>
          <ChevronLeft />
        </IconButton>
        <IconButton label="Skip (→)" disabled={position === page.total} onClick={() => go(position + 1)}>
          <ChevronRight />
        </IconButton>
        <IconButton label="Undo the last verdict (U)" disabled={!last} onClick={undo}>
          <Undo2 />
        </IconButton>
        <span className="quiet grow" data-testid="queue-place">
          {count(Math.min(position + 1, page.total))} of {count(page.total)}
          <span className="unfocused"> · Click here to use the keyboard</span>
        </span>
        <label className="field compact">
          Show the judges’ verdicts first
          <input type="checkbox" role="switch" checked={open} onChange={({ target }) => setOpen(target.checked)} />
        </label>
      </div>
      {item ? (
        <Question item={item} given={mine?.met} onGive={give} />
      ) : (
        <p className="veiled question">{position === page.total ? 'That is the end of the queue.' : 'Reading…'}</p>
      )}
      <div className="revealed" aria-live="polite">
        {item && (mine || open) ? (
          <Revealed heading="On this one" item={item} given={mine?.met} />
        ) : last && lastGiven ? (
          <Revealed heading="On your last one" item={last.item} given={lastGiven.met} />
        ) : (
          <p className="quiet">The judges’ verdicts are hidden until you give yours.</p>
        )}
      </div>
    </div>
  );
}
