import { useState, type ReactNode } from 'react';
import type { CallOptions } from '../../../workers/connection';
import { BACKEND_CHOICES } from '../../core/backends';
import { counted } from '../../core/format';
import { computationsOf, dataKey, REPLIES, type Computation, type Replies } from '../../core/notebook';
import { describeReplayed, differenceRows, summariseReplay, type Replayed } from '../../core/replay';
import { CATALOG, type CatalogName } from '../../data/catalog/catalog';
import type { DataSource } from '../../data/sources';
import { CatalogLoader } from '../cells/CatalogLoader';
import { sourceOf } from '../cells/data/source';
import { DataTable } from '../charts/ChartFrame';
import { ActivityBar } from '../controls/ActivityBar';
import { Dialog } from '../controls/Dialog';
import { useActivity } from '../controls/useActivity';
import type { OpenNotebook } from '../open/notebook';
import { extraLab, type Lab } from '../stores/compute';
import { useData } from '../stores/data';
import { currentSetup } from '../stores/models';

const refsOf = (computations: Computation[]): Computation['recipe']['data'][] =>
  computations.flatMap(({ recipe: { data, target } }) => (target ? [data, target] : [data]));

/** Each result on the back end that made it, where this device has it, in a worker that has seen none of them. */
async function replayAll(
  notebook: OpenNotebook,
  computations: Computation[],
  options: Required<CallOptions>,
): Promise<Replayed[]> {
  const sources: Record<string, DataSource | undefined> = {};
  for (const data of refsOf(computations)) sources[dataKey(data)] ??= await sourceOf(data, notebook);
  const replies = (await notebook.autosave.attachments(REPLIES)).flatMap(({ value }) => value as Replies);
  const replayed: Replayed[] = [];
  const labs: Lab[] = [];
  const start = (name: Computation['backend']): Promise<Lab> => {
    const { lab, started } = extraLab(name);
    labs.push(lab);
    return started;
  };
  try {
    for (const name of BACKEND_CHOICES) {
      const group = computations.filter(({ backend }) => backend === name);
      if (group.length === 0) continue;
      const lab = await start(group[0].backend).catch(() => start('cpu'));
      replayed.push(
        ...(await lab.call('replay', { computations: group, sources, replies, models: currentSetup() }, options)),
      );
    }
    return replayed;
  } finally {
    for (const lab of labs) lab.die('The replay has ended.');
  }
}

export default function ReplayDialog({ notebook, onClose }: { notebook: OpenNotebook; onClose(): void }): ReactNode {
  const [computations] = useState(() => computationsOf(notebook.content().results));
  const [replayed, setReplayed] = useState<Replayed[]>();
  const [activity, start] = useActivity();
  const sets = useData();
  const missing = [...new Set(refsOf(computations).map(({ name }) => name as CatalogName))].filter(
    (name) => Object.hasOwn(CATALOG, name) && !sets[name]?.loaded,
  );

  return (
    <Dialog title="Replay this notebook" onClose={onClose}>
      <p>
        A replay computes each saved result again from its settings, seed and data, and compares every number. It uses
        the saved replies of a language model, and does not call it. Nothing in the notebook changes.
      </p>
      {missing.map((name) => (
        <CatalogLoader key={name} name={name} />
      ))}
      <div className="row">
        <button
          type="button"
          className="primary"
          disabled={computations.length === 0 || missing.length > 0 || activity.cancel !== undefined}
          onClick={() => start(async (options) => setReplayed(await replayAll(notebook, computations, options)))}
        >
          Replay {counted(computations.length, 'result')}
        </button>
        <b role="status">{(replayed || computations.length === 0) && summariseReplay(replayed ?? [])}</b>
      </div>
      <ActivityBar activity={activity} describe={({ done, total }) => `${done} of ${total}`} />
      <ul className="listing">
        {replayed?.map((result, i) => (
          <li key={i}>
            <b>{result.label}.</b> {describeReplayed(result)}
            {result.differences.length > 0 && (
              <DataTable label={`Differences in ${result.label}`} rows={differenceRows(result)} />
            )}
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
