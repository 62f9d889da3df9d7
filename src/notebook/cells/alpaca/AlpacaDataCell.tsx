import type { ReactNode } from 'react';
import { CATALOG } from '../../../data/catalog';
import { useData } from '../../stores/data';
import { CatalogLoader } from '../CatalogLoader';
import { CellFrame } from '../CellFrame';

export function AlpacaDataCell(): ReactNode {
  const loaded = useData((sets) => sets.alpaca?.loaded);
  return (
    <CellFrame
      kind="Data"
      title={CATALOG.alpaca.title}
      status={loaded && <span className="tag good">Loaded, checksum verified</span>}
    >
      <CatalogLoader name="alpaca" />
    </CellFrame>
  );
}
