import { attempt } from 'es-toolkit';
import { useId, type ReactNode } from 'react';
import { counted } from '../../core/format';
import { MAX_SEEDS, parseSeeds } from '../../core/seeds';

interface Props {
  value: string;
  onChange(typed: string): void;
  onEnter?(): void;
}

/** It says how it reads what was typed, since "50" may be meant as fifty seeds. */
export function SeedsField({ value, onChange, onEnter }: Props): ReactNode {
  const id = useId();
  const [error, seeds] = attempt(() => parseSeeds(value));
  const lone = seeds?.length === 1 ? seeds[0] : undefined;
  return (
    <span className="field compact">
      <label className="field compact">
        Seeds
        <input
          value={value}
          aria-describedby={id}
          aria-invalid={error !== null}
          onKeyDown={({ key }) => key === 'Enter' && onEnter?.()}
          onChange={(event) => onChange(event.target.value)}
        />
      </label>
      <small id={id}>
        {!seeds && 'Write a range such as 0-9, or a list such as 1, 2, 42. '}
        {seeds && (lone === undefined ? counted(seeds.length, 'seed') : `This is one run, with seed ${lone}. `)}
      </small>
      {lone !== undefined && lone > 1 && lone <= MAX_SEEDS && (
        <button type="button" className="link" onClick={() => onChange(`0-${lone - 1}`)}>
          Use {counted(lone, 'seed')}
        </button>
      )}
    </span>
  );
}
