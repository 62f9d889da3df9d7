import type { ReactNode } from 'react';
import type { CellSpec } from '../lessons/notebook';
import { AlpacaDataCell } from './alpaca/AlpacaDataCell';
import { AlpacaRepairsCell } from './alpaca/AlpacaRepairsCell';
import { AlpacaResultCell } from './alpaca/AlpacaResultCell';
import { AlpacaRunCell } from './alpaca/AlpacaRunCell';
import { AlpacaSweepCell } from './alpaca/AlpacaSweepCell';
import { ModelsCell } from './real-models/ModelsCell';
import { ModelToolsCell } from './real-models/ModelToolsCell';
import { CompareCell } from './compare/CompareCell';
import { NoteCell } from './NoteCell';
import { PoolDataCell } from './pool/PoolDataCell';
import { PoolRunCell } from './pool/PoolRunCell';

export function Cell({ cell }: { cell: CellSpec }): ReactNode {
  switch (cell.kind) {
    case 'note':
      return <NoteCell {...cell} />;
    case 'pool-data':
      return <PoolDataCell />;
    case 'pool-run':
      return <PoolRunCell />;
    case 'compare':
      return <CompareCell />;
    case 'models':
      return <ModelsCell />;
    case 'model-tools':
      return <ModelToolsCell />;
    case 'alpaca-data':
      return <AlpacaDataCell />;
    case 'alpaca-run':
      return <AlpacaRunCell />;
    case 'alpaca-result':
      return <AlpacaResultCell />;
    case 'alpaca-sweep':
      return <AlpacaSweepCell />;
    case 'alpaca-repairs':
      return <AlpacaRepairsCell />;
  }
}
