import { Plus } from 'lucide-react';
import { useMemo, useRef, type CSSProperties, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { modelsNeeded } from '../../../methods/needs';
import { Computed } from '../../controls/Provenance';
import { SEED_SETTING, SettingField } from '../../controls/SettingField';
import { Transport } from '../../controls/Transport';
import { usePoolData } from '../../stores/pool-data';
import { poolPlayback, resetPool, usePoolRun } from '../../stores/pool-run';
import { CellFrame } from '../CellFrame';
import { ServerUsageLine } from '../real-models/ServerPanel';
import { CostGate } from './CostGate';
import { EvidencePanel } from './EvidencePanel';
import { LaneCharts } from './LaneCharts';
import { LaneHeader } from './LaneHeader';
import { LoopDiagram } from './LoopDiagram';
import { PoolSettings } from './PoolSettings';

export function PoolRunCell(): ReactNode {
  const lanes = usePoolRun((state) => state.lanes);
  const entries = usePoolRun((state) => state.entries);
  const seed = usePoolRun((state) => state.seed);
  const total = usePoolRun((state) => Number(state.shared.rounds));
  const cursor = useStore(poolPlayback, (state) => state.cursor);
  const data = usePoolData((state) => state.inUse);
  const unapproved = useMemo(() => lanes.filter((lane) => lane.unapproved), [lanes]);
  const evidence = useRef<HTMLDivElement>(null);

  const openEvidence = (focus: number, round: number): void => {
    usePoolRun.setState({ focus });
    poolPlayback.getState().seek(round);
    evidence.current?.scrollIntoView({ block: 'start' });
  };

  return (
    <CellFrame
      kind="Run"
      title="One policy, different rewards"
      status={
        <>
          {entries.length < 2 && (
            <button
              type="button"
              onClick={() => resetPool({ entries: [...entries, { method: 'longer-wins', settings: {} }] })}
            >
              <Plus />
              Add a method beside it
            </button>
          )}
          <SettingField
            compact
            setting={SEED_SETTING}
            value={seed}
            onChange={(value) => resetPool({ seed: Number(value) })}
          />
          {data && (
            <span className="tag">
              {data.summary.title}
              {data.input.source.name === 'starter' && ', model-written'}
            </span>
          )}
          <Computed backend={lanes[0].backend} />
        </>
      }
    >
      {data && unapproved.length > 0 && <CostGate lanes={unapproved} />}
      {lanes.some(({ spec }) => modelsNeeded(spec.settings).server) && <ServerUsageLine />}
      <fieldset className="stack" disabled={!data}>
        <Transport
          playback={poolPlayback}
          total={total}
          disabled={unapproved.length > 0}
          stepLabel="Step a round"
          onReset={() => resetPool()}
        />
        <LoopDiagram cursor={cursor} total={total} />
        <div className="lanes" style={{ '--lanes': lanes.length } as CSSProperties}>
          {lanes.map((lane, index) => (
            <section key={index} className="lane" aria-label={lane.title}>
              <LaneHeader lane={lane} index={index} cursor={cursor} />
              <LaneCharts
                lane={lane}
                lanes={lanes}
                total={total}
                cursor={cursor}
                onPick={(round) => openEvidence(index, round)}
              />
            </section>
          ))}
        </div>
        <div ref={evidence} className="anchor">
          <EvidencePanel cursor={cursor} />
        </div>
      </fieldset>
      <PoolSettings />
    </CellFrame>
  );
}
