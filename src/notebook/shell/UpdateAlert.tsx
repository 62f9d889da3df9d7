import type { ReactNode } from 'react';
import { useRegisterSW } from 'virtual:pwa-register/react';
import { Notice } from '../controls/Notice';

/** Keeps the app for use offline. A new release waits whole beside the old one until the person takes it, so the two never mix. */
export function UpdateAlert(): ReactNode {
  const {
    needRefresh: [waiting],
    updateServiceWorker,
  } = useRegisterSW({ immediate: false });
  if (!waiting) return null;
  return (
    <Notice>
      <div className="row">
        <span className="grow">A new version of Rubric Lab is ready. Your notebooks are kept.</span>
        <button type="button" onClick={() => void updateServiceWorker()}>
          Update and reload
        </button>
      </div>
    </Notice>
  );
}
