import { useEffect, useState, type ReactNode } from 'react';
import { useRegisterSW } from 'virtual:pwa-register/react';
import { Notice } from '../controls/Notice';
import { leave } from '../stores/route';

/** Fetching the whole app would compete with the first lesson's own start. */
const HEAD_START_MS = 3000;

export function UpdateAlert(): ReactNode {
  const [due, setDue] = useState(false);
  useEffect(() => void setTimeout(() => setDue(true), HEAD_START_MS), []);
  return due && <Offline />;
}

/** Keeps the app for use offline. A new release waits whole beside the old one until the person takes it, so the two never mix. */
function Offline(): ReactNode {
  const [taken, setTaken] = useState(false);
  // The library would reload every tab as soon as one of them accepts, and cut their work short.
  const { needRefresh, updateServiceWorker } = useRegisterSW({ onNeedReload: () => setTaken(true) });
  const update = async (): Promise<void> => {
    if (!(await leave())) return;
    if (!(await navigator.serviceWorker.getRegistration())?.waiting) return location.reload();
    navigator.serviceWorker.addEventListener('controllerchange', () => location.reload());
    await updateServiceWorker();
  };
  if (!needRefresh[0]) return null;
  return (
    <Notice>
      <div className="row">
        <span className="grow">
          {taken
            ? 'Another tab has updated Rubric Lab, and this one must follow.'
            : 'A new version of Rubric Lab is ready.'}{' '}
          Your notebooks are kept.
        </span>
        <button type="button" onClick={() => void update()}>
          Update and reload
        </button>
      </div>
    </Notice>
  );
}
