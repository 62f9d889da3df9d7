import type { ReactNode } from 'react';
import { SaveAdapter } from '../language/SaveAdapter';
import EvidencePanel from '../pool/EvidencePanel';
import type { LaneProps } from '../run/view';

export default function WriterEvidence(props: LaneProps): ReactNode {
  return (
    <>
      <EvidencePanel {...props} />
      <SaveAdapter {...props} />
    </>
  );
}
