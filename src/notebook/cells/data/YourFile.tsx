import type { ReactNode } from 'react';
import type { DataSpec } from '../../../core/notebook';
import { DropZone, FilePicker } from '../../controls/DropZone';
import type { Cell } from '../../open/cell';
import { chooseFile } from './reading';

export function YourFile({ cell }: { cell: Cell<DataSpec> }): ReactNode {
  const onFiles = ([file]: File[]): void => void chooseFile(cell, file);
  return (
    <DropZone onFiles={onFiles}>
      <div className="row">
        <FilePicker label="Choose a file" onFiles={onFiles} />
        <span>or drop it here.</span>
      </div>
    </DropZone>
  );
}
