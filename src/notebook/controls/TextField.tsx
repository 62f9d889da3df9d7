import { useId, useState, type ReactNode } from 'react';

interface Props {
  label: string;
  value: string;
  onChange(value: string): void;
  /** What the value belongs to, where that can change under the field. What was typed for one is never kept for another. */
  subject?: string;
  placeholder?: string;
  secret?: boolean;
  suggestions?: string[];
  problemOf?(typed: string): string | undefined;
}

/** Takes effect on Enter or on leaving the field. */
export function TextField({
  label,
  value,
  subject,
  onChange,
  placeholder,
  secret,
  suggestions,
  problemOf,
}: Props): ReactNode {
  const list = useId();
  const [draft, setDraft] = useState<string>();
  const [problem, setProblem] = useState<string>();
  const [typedFor, setTypedFor] = useState(subject);
  if (typedFor !== subject) {
    setTypedFor(subject);
    setDraft(undefined);
    setProblem(undefined);
  }
  const commit = (): void => {
    if (draft === undefined) return;
    const found = problemOf?.(draft.trim());
    setProblem(found);
    if (found) return;
    setDraft(undefined);
    if (draft.trim() !== value) onChange(draft.trim());
  };
  return (
    <label className="text-field">
      <span>
        {label} {problem && <small role="alert">{problem}</small>}
      </span>
      <input
        type={secret ? 'password' : undefined}
        list={suggestions && list}
        autoComplete="off"
        spellCheck={false}
        placeholder={placeholder}
        value={draft ?? value}
        aria-invalid={problem !== undefined}
        onChange={(event) => setDraft(event.target.value)}
        onBlur={commit}
        onKeyDown={(event) => event.key === 'Enter' && commit()}
      />
      {suggestions && (
        <datalist id={list}>
          {suggestions.map((suggestion) => (
            <option key={suggestion} value={suggestion} />
          ))}
        </datalist>
      )}
    </label>
  );
}
