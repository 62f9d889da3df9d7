import { Download } from 'lucide-react';
import type { ReactNode } from 'react';

export function SaveJson({ name, label, value }: { name: string; label: string; value: unknown }): ReactNode {
  const save = (): void => {
    const href = URL.createObjectURL(new Blob([JSON.stringify(value)], { type: 'application/json' }));
    Object.assign(document.createElement('a'), { href, download: name }).click();
    URL.revokeObjectURL(href);
  };
  return (
    <button type="button" onClick={save}>
      <Download />
      {label}
    </button>
  );
}
