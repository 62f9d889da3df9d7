import { useState, type ReactNode } from 'react';
import { titleOf } from '../../../data/logs/bytes';
import { ActivityBar } from '../../controls/ActivityBar';
import { Dialog } from '../../controls/Dialog';
import { DropZone } from '../../controls/DropZone';
import { useActivity } from '../../controls/useActivity';
import { analyseFiles } from '../../shell/analyse';
import { dataWorker } from '../../stores/data';

/** Takes a rubric that is dropped on the editor. Almost any table can be read as one, so of other files it asks. */
export function RubricDrop({ onRubric, children }: { onRubric(file: File): void; children: ReactNode }): ReactNode {
  const [doubtful, setDoubtful] = useState<File[]>();
  const [activity, start] = useActivity();
  const take = async (files: File[]): Promise<void> => {
    if (files.length === 1 && (await dataWorker().call('holdsRubric', files[0]))) onRubric(files[0]);
    else setDoubtful(files);
  };
  const then = (act: () => void) => (): void => {
    setDoubtful(undefined);
    act();
  };
  return (
    <DropZone onFiles={(files) => start(() => take(files))}>
      <ActivityBar activity={activity} describe={() => 'Opening…'} />
      {children}
      {doubtful && (
        <Dialog title="This looks like data, not a rubric" onClose={() => setDoubtful(undefined)}>
          <p>Your rubric has not been changed. What would you like to do with {titleOf(doubtful)}?</p>
          <div className="row">
            <button type="button" className="primary" onClick={then(() => start(() => analyseFiles(doubtful)))}>
              Analyse it in a new notebook
            </button>
            {doubtful.length === 1 && (
              <button type="button" onClick={then(() => onRubric(doubtful[0]))}>
                Read it as a rubric
              </button>
            )}
          </div>
        </Dialog>
      )}
    </DropZone>
  );
}
