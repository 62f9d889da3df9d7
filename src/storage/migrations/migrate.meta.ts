import { NOTEBOOK_VERSION, type Bundle } from '../../core/notebook';
import { nameCheckpointTensors } from './name-tensors.meta';
import { pinFormerDefaults } from './pin-defaults.meta';
import { listInSnapshots } from './snapshots.meta';

/** What a format's version describes. Imported files are kept byte for byte. */
export type Content = Omit<Bundle, 'files'>;

/** For each version, the steps that lead to the next, in order. A step changes nothing in place. */
const STEPS: Record<number, ((content: Content) => Content)[]> = {
  1: [listInSnapshots, nameCheckpointTensors, pinFormerDefaults],
};

/** Refuses a version that this app cannot read. */
export function checkVersion(version: unknown, latest = NOTEBOOK_VERSION): number {
  if (typeof version !== 'number' || !Number.isInteger(version) || version < 1)
    throw new Error('it names no format version');
  if (version > latest)
    throw new Error(`it was made by a newer Rubric Lab, in format ${version}; update the app to open it`);
  return version;
}

/** A notebook from a file, a link or the browser's storage, in today's format. */
export function migrate(content: Content, version: number): Content {
  if (checkVersion(version) === NOTEBOOK_VERSION) return content;
  return migrate(
    STEPS[version].reduce((migrated, step) => step(migrated), content),
    version + 1,
  );
}
