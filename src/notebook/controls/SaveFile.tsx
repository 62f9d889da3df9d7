import { Download } from 'lucide-react';
import type { ReactNode } from 'react';

export function SaveFile({ label, file }: { label: string; file(): File }): ReactNode {
  const save = (): void => {
    const made = file();
    const href = URL.createObjectURL(made);
    Object.assign(document.createElement('a'), { href, download: made.name }).click();
    URL.revokeObjectURL(href);
  };
  return (
    <button type="button" onClick={save}>
      <Download />
      {label}
    </button>
  );
}
