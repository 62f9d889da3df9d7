import type { ReactNode } from 'react';
import { TextField } from '../../controls/TextField';

interface Props {
  label: string;
  value: string;
  subject?: string;
  numeric?: boolean;
  /** The most characters that it takes. */
  most?: number;
  problemOf(typed: string): string | undefined;
  onChange(typed: string): void;
}

/** A field in a table or a sentence, whose label only a screen reader needs. */
export function InlineField({ numeric, most = 40, problemOf, onChange, ...field }: Props): ReactNode {
  const tidy = (typed: string): string => (numeric ? typed.replace('−', '-') : typed.replace(/\s+/g, ' '));
  return (
    <div className={`inline-field ${numeric ? 'numeric' : ''}`}>
      <TextField
        {...field}
        problemOf={(typed) => (typed.length > most ? `Use at most ${most} characters.` : problemOf(tidy(typed)))}
        onChange={(typed) => onChange(tidy(typed))}
      />
    </div>
  );
}
