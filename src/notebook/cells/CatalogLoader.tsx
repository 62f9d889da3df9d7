import { Download } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { byteSize } from '../../core/format';
import { CATALOG, fileName, PUBLIC_BASE, setBytes, type CatalogName } from '../../data/catalog/catalog';
import { DropZone, FilePicker } from '../controls/DropZone';
import { Notice } from '../controls/Notice';
import { ActivityBar } from '../controls/ActivityBar';
import { download, loadCached, supply, useData } from '../stores/data';

/** A public set's size, licence and credit, and the two ways to get it. Nothing is fetched unasked. */
export function CatalogLoader({ name }: { name: CatalogName }): ReactNode {
  const set = CATALOG[name];
  const { loaded, activity } = useData((sets) => sets[name]) ?? {};
  const single = set.files.length === 1;
  const onFiles = (files: File[]): void => void supply(name, files);
  useEffect(() => void loadCached(name), [name]);

  return (
    <DropZone onFiles={loaded ? undefined : onFiles}>
      <p>
        {set.about} <span className="quiet">{`${set.credit} Licence: ${set.licence}.`}</span>
      </p>
      {!loaded && !activity?.cancel && (
        <div className="row">
          <button type="button" className="primary" onClick={() => void download(name)}>
            <Download />
            Download {byteSize(setBytes(set))}
          </button>
          <FilePicker label={single ? 'Choose the file' : 'Choose the files'} multiple={!single} onFiles={onFiles} />
          <span className="quiet">
            Offline? Drop{' '}
            {set.files.map((file, index) => (
              <span key={file.path}>
                {index > 0 ? ', ' : !single && 'files '}
                <a href={PUBLIC_BASE + file.path} target="_blank" rel="noreferrer">
                  {single ? fileName(file) : index + 1}
                </a>
              </span>
            ))}{' '}
            here.
          </span>
        </div>
      )}
      <ActivityBar activity={activity} describe={({ done, total }) => `${byteSize(done)} of ${byteSize(total)}`} />
      <Notice>
        {loaded?.cacheProblem &&
          `This browser could not keep the data (${loaded.cacheProblem}), so the next visit will need it again.`}
      </Notice>
    </DropZone>
  );
}
