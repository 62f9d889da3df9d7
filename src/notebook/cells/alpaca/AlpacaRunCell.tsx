import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import type { SettingValues } from '../../../core/settings';
import { ALPACA_SETTINGS, ARMS, DEPARTURES, TIE_RULE_NAMES } from '../../../methods/alpaca/description.meta';
import { Departures } from '../../controls/Departures';
import { Notice } from '../../controls/Notice';
import { BACKEND_LABELS, Computed } from '../../controls/Provenance';
import { SEED_SETTING, SettingField } from '../../controls/SettingField';
import { changedValues, SettingsPanel } from '../../controls/SettingsPanel';
import { Transport } from '../../controls/Transport';
import { useCell, type Origin } from '../../open/cell';
import { useCompute } from '../../stores/compute';
import { useData } from '../../stores/data';
import { CellFrame } from '../CellFrame';
import { Status } from '../lifecycle/Status';
import { AlpacaCharts } from './AlpacaCharts';
import { ExampleInspector } from './ExampleInspector';
import { alpacaOrigin } from './origin';
import { alpacaRunOf, playbackOf, runIn, specOf, type AlpacaCell } from './runner';

export { start } from './runner';
export const outputs = [alpacaRunOf];
export const origin = (cell: AlpacaCell): Partial<Origin> =>
  alpacaOrigin('shared', [runIn(cell)?.recipe.spec ?? specOf(cell)]);
export const rewind = (cell: AlpacaCell): void => playbackOf(cell).getState().seek(0);

/** At the last round. `dynamic.shared` is a variant's accuracy under a tie rule, and `static.ties` its share of ties. */
export function figure(cell: AlpacaCell, name: string): number | null | undefined {
  const { rounds, testExamples } = specOf(cell).settings;
  const last = runIn(cell)?.figures[rounds];
  const variant = ARMS.find((known) => name.startsWith(`${known}.`));
  const tally = [...TIE_RULE_NAMES, 'ties' as const].find((known) => name === `${variant}.${known}`);
  return last && (variant && tally ? last[variant][tally] / testExamples : null);
}

export function View({ cell }: { cell: AlpacaCell }): ReactNode {
  useCell(cell);
  const { figures: rounds = [], backend } = runIn(cell) ?? {};
  const { seed, settings } = specOf(cell);
  const alpacaPlayback = playbackOf(cell);
  const changeSettings = (values: SettingValues): void =>
    cell.change({ settings: changedValues(ALPACA_SETTINGS, values) });
  const cursor = useStore(alpacaPlayback, (state) => state.cursor);
  const loaded = useData((sets) => sets.alpaca?.loaded);
  const chosen = useCompute((state) => state.info?.name);

  return (
    <CellFrame
      cell={cell}
      kind="Run"
      title="A static rubric against a dynamic one"
      status={<Computed backend={backend} />}
    >
      {!loaded && <Notice>Load the Alpaca data, then press Play.</Notice>}
      <Status output={alpacaRunOf(cell)} />
      <div className="stack">
        <Transport
          playback={alpacaPlayback}
          total={settings.rounds}
          disabled={!loaded}
          onReset={() => alpacaRunOf(cell).reset()}
        />
        <div className="row wide advanced">
          <SettingField
            compact
            setting={SEED_SETTING}
            value={seed}
            onChange={(value) => cell.change({ seed: Number(value) })}
          />
          {(['wordPairs', 'matchedArms'] as const).map((key) => (
            <SettingField
              key={key}
              compact
              setting={ALPACA_SETTINGS[key]}
              value={settings[key]}
              onChange={(value) => changeSettings({ ...settings, [key]: value })}
            />
          ))}
        </div>
        {backend && chosen && backend !== chosen && (
          <Notice>
            This run stays on {BACKEND_LABELS[backend]}, where it started. Reset it to use {BACKEND_LABELS[chosen]}.
          </Notice>
        )}
        <AlpacaCharts rounds={rounds} settings={settings} cursor={cursor} onPick={alpacaPlayback.getState().seek} />
        {loaded && backend && rounds[cursor] && (
          <ExampleInspector
            round={rounds[cursor]}
            spec={runIn(cell)?.recipe.spec ?? { seed, settings }}
            backend={backend}
          />
        )}
      </div>
      <div>
        <SettingsPanel
          schema={ALPACA_SETTINGS}
          values={settings}
          onChange={changeSettings}
          note="Changing a setting starts a new run, and the old one goes to the cell’s history."
        />
        <Departures title="How this departs from the paper" items={DEPARTURES} />
      </div>
    </CellFrame>
  );
}
