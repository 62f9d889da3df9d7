import { omit } from 'es-toolkit';
import { Fragment, memo, type ReactNode } from 'react';
import { resolveSettings, type SettingValues } from '../../../core/settings';
import { ENVIRONMENTS } from '../../../environments/list.meta';
import { environmentOf, METHODS } from '../../../methods/list.meta';
import { Departures } from '../../controls/Departures';
import { particularSettings } from '../../controls/MethodSelect';
import { changedValues, SettingsPanel } from '../../controls/SettingsPanel';
import type { Cell } from '../../open/cell';
import type { RunCellSpec } from './spec';
import { titleOf } from './variants';

const NOTE =
  'Changing a setting starts a new run, and the old one goes to the cell’s history. To change one part-way, fork a run.';

/** A fork belongs to the runs as they were, so any change but the number of rounds drops it. */
export function restart(cell: Cell<RunCellSpec>, change: Partial<RunCellSpec>): void {
  const { variants } = { ...cell.state.spec, ...change };
  const kept = variants.filter(({ fork }) => !fork);
  cell.change({
    ...change,
    variants: kept.length > 0 ? kept : [{ method: variants[0].method, settings: {}, rubric: variants[0].rubric }],
  });
}

export const RunSettings = memo(function RunSettings({
  cell,
  spec,
}: {
  cell: Cell<RunCellSpec>;
  spec: RunCellSpec;
}): ReactNode {
  const { shared, variants } = spec;
  const schema = ENVIRONMENTS[environmentOf(variants[0].method)].settings;
  const before = resolveSettings(schema, shared);
  const changeShared = (values: SettingValues): void => {
    const change = { shared: changedValues(schema, values) };
    if (Object.keys(schema).some((key) => key !== 'rounds' && values[key] !== before[key])) restart(cell, change);
    else cell.change(change);
  };
  return (
    <div className="drawers">
      <SettingsPanel
        title="Settings for all runs"
        schema={schema}
        values={before}
        onChange={changeShared}
        note={NOTE}
      />
      {variants.map((written, index) => {
        const { title, source, departures, settings } = METHODS[written.method];
        const particular = particularSettings(written.method);
        return (
          !written.fork && (
            <Fragment key={index}>
              {Object.keys(particular).length > 0 && (
                <SettingsPanel
                  title={`Settings for ${titleOf(variants, index)}`}
                  schema={particular}
                  values={resolveSettings(settings, { ...shared, ...written.settings })}
                  onChange={(values) =>
                    cell.change({
                      variants: variants.with(index, {
                        ...omit(written, ['name']),
                        settings: changedValues(particular, values),
                      }),
                    })
                  }
                  note={NOTE}
                />
              )}
              {departures.length > 0 && variants.findIndex(({ method }) => method === written.method) === index && (
                <Departures title={`How ${title} differs from its paper (${source})`} items={departures} />
              )}
            </Fragment>
          )
        );
      })}
    </div>
  );
});
