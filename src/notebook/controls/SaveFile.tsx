import { Download } from 'lucide-react';
import type { ReactNode } from 'react';

export function saveFile(file: File): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: file.name }).click();
  URL.revokeObjectURL(href);
}

export function SaveFile({ label, file }: { label: string; file(): File }): ReactNode {
  return (
    <button type="button" onClick={() => saveFile(file())}>
      <Download />
      {label}
    </button>
  );
}
