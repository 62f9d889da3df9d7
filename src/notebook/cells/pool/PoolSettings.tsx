import { Fragment, type ReactNode } from 'react';
import { resolveSettings } from '../../../core/settings';
import { POOL_SETTINGS } from '../../../methods/description';
import { METHODS } from '../../../methods/list';
import { Departures } from '../../controls/Departures';
import { ownSettings } from '../../controls/MethodSelect';
import { SettingsPanel } from '../../controls/SettingsPanel';
import { changeShared, resetPool, usePoolRun } from '../../stores/pool-run';

export function PoolSettings(): ReactNode {
  const shared = usePoolRun((state) => state.shared);
  const entries = usePoolRun((state) => state.entries);
  const note = 'Changing a setting restarts the runs. To change one part-way, fork a run.';
  return (
    <div>
      <SettingsPanel
        title="Settings for all runs"
        schema={POOL_SETTINGS}
        values={shared}
        onChange={changeShared}
        note={note}
      />
      {entries.map((entry, index) => {
        const { title, source, departures } = METHODS[entry.method];
        const own = ownSettings(entry.method);
        return (
          <Fragment key={index}>
            {Object.keys(own).length > 0 && (
              <SettingsPanel
                title={`Settings for ${title}`}
                schema={own}
                values={resolveSettings(own, entry.settings)}
                onChange={(values) => resetPool({ entries: entries.with(index, { ...entry, settings: values }) })}
                note={note}
              />
            )}
            {departures.length > 0 && (
              <Departures title={`How ${title} here departs from its paper (${source})`} items={departures} />
            )}
          </Fragment>
        );
      })}
    </div>
  );
}
