import { useState, type ReactNode } from 'react';
import { carriesFiles, droppedFiles } from './picked-files';

/** Takes files dropped anywhere on its children. Without `onFiles`, it leaves them to the page. */
export function DropZone({ onFiles, children }: { onFiles?(files: File[]): void; children: ReactNode }): ReactNode {
  const [over, setOver] = useState(false);
  if (!onFiles) return <div className="stack">{children}</div>;
  return (
    <div
      className={`stack drop ${over ? 'over' : ''}`}
      onDragOver={(event) => {
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        if (carriesFiles(event))
          void droppedFiles(event.dataTransfer).then((files) => files.length > 0 && onFiles(files));
      }}
    >
      {children}
    </div>
  );
}

export function FilePicker({
  label,
  multiple,
  folder,
  onFiles,
}: {
  label: string;
  multiple?: boolean;
  folder?: boolean;
  onFiles(files: File[]): void;
}): ReactNode {
  return (
    <label className="button">
      {label}
      <input
        type="file"
        className="hidden"
        multiple={multiple}
        {...(folder && { webkitdirectory: '' })}
        onChange={({ target }) => {
          if (target.files?.length) onFiles([...target.files]);
          // Choosing the same file again, once mended, must count as a change.
          target.value = '';
        }}
      />
    </label>
  );
}
