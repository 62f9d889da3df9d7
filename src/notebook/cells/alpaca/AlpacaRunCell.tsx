import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { resolveSettings, type SettingValues } from '../../../core/settings';
import { ALPACA_SETTINGS, DEPARTURES } from '../../../methods/alpaca/description';
import { Departures } from '../../controls/Departures';
import { Notice } from '../../controls/Notice';
import { BACKEND_LABELS, Computed } from '../../controls/Provenance';
import { SEED_SETTING, SettingField } from '../../controls/SettingField';
import { SettingsPanel } from '../../controls/SettingsPanel';
import { Transport } from '../../controls/Transport';
import { alpacaPlayback, resetAlpaca, useAlpaca } from '../../stores/alpaca';
import { useCompute } from '../../stores/compute';
import { useData } from '../../stores/data';
import { CellFrame } from '../CellFrame';
import { AlpacaCharts } from './AlpacaCharts';
import { ExampleInspector } from './ExampleInspector';

function changeSettings(values: SettingValues): void {
  resetAlpaca({ settings: resolveSettings(ALPACA_SETTINGS, values) });
}

export function AlpacaRunCell(): ReactNode {
  const { spec, rounds, backend } = useAlpaca();
  const { seed, settings } = spec;
  const cursor = useStore(alpacaPlayback, (state) => state.cursor);
  const loaded = useData((sets) => sets.alpaca?.loaded);
  const chosen = useCompute((state) => state.info?.name);

  return (
    <CellFrame kind="Run" title="A static rubric against a dynamic one" status={<Computed backend={backend} />}>
      {!loaded && <Notice>Load the data above, then press Play.</Notice>}
      <fieldset className="stack" disabled={!loaded}>
        <Transport playback={alpacaPlayback} total={settings.rounds} onReset={() => resetAlpaca()} />
        <div className="row wide">
          <SettingField
            compact
            setting={SEED_SETTING}
            value={seed}
            onChange={(value) => resetAlpaca({ seed: Number(value) })}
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
        {rounds[cursor] && <ExampleInspector round={rounds[cursor]} settings={settings} />}
      </fieldset>
      <div>
        <SettingsPanel
          schema={ALPACA_SETTINGS}
          values={settings}
          onChange={changeSettings}
          note="Changing a setting restarts the run."
        />
        <Departures title="How this departs from the paper" items={DEPARTURES} />
      </div>
    </CellFrame>
  );
}
