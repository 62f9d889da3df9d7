import { pick } from 'es-toolkit';
import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { deserialize, serialize } from 'node:v8';
import type { BackendName } from '../core/backends';
import { judgingRecord, type ModelSetup } from '../core/model-setup';
import { messageOf, Refusal } from '../core/refusal';
import type { SettingValues } from '../core/settings';
import type { RunPlan } from '../engine/plan';
import type { Journal, Played } from '../engine/run-seeds';
import { nameTensors, type Checkpoint1 } from '../storage/migrations/name-tensors.meta';
import { withFormerDefaults } from '../storage/migrations/pin-defaults.meta';
import { replaceFile } from './replace-file';

const FORMAT_VERSION = 2;

interface Kept extends Played {
  formatVersion: number;
  /** All that decides the run, but for its length. */
  run: Record<string, unknown>;
}

async function keepFile(path: string, content: Uint8Array): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await replaceFile(path, content);
}

async function readKept(folder: string, seed: number): Promise<Kept | undefined> {
  const path = join(folder, `seed-${seed}`, 'checkpoint.bin');
  if (!existsSync(path)) return undefined;
  const kept = await readFile(path)
    .then((bytes) => deserialize(bytes) as Kept)
    .catch(() => undefined);
  if (!kept || ![1, FORMAT_VERSION].includes(kept.formatVersion))
    throw new Refusal(`${path} is not a checkpoint that this version reads.`);
  return kept.formatVersion === 1
    ? { ...kept, run: withFormerDefaults(kept.run.method, kept.run as SettingValues) }
    : kept;
}

/** The kept run's values of the settings whose defaults have changed, so that the command that began it goes on with it. */
export async function keptDefaults(folder: string, seed: number, method: string): Promise<SettingValues> {
  const { run = {} } = (await readKept(folder, seed)) ?? {};
  return pick(run as SettingValues, Object.keys(withFormerDefaults(method, {})));
}

/** Keeps each seed's last checkpoint, and its adapters, in `folder/seed-N`. */
export function folderJournal(folder: string, backend: BackendName, checksum: string, setup: ModelSetup): Journal {
  const { encoder, llm, base, reader, server } = setup;
  const judging = judgingRecord(setup);
  const pathOf = ({ seed }: RunPlan, name: string): string => join(folder, `seed-${seed}`, name);
  const runOf = ({ name, settings, rubric }: RunPlan): Kept['run'] => ({
    method: name,
    ...settings,
    rounds: undefined,
    rubric,
    data: checksum,
    'back end': backend,
    model: [
      encoder?.identity,
      llm?.identity,
      base?.identity,
      server?.model,
      ...(judging ? [judging] : []),
      ...(reader ? [reader.identity] : []),
    ],
  });
  return {
    async resume(plan) {
      const kept = await readKept(folder, plan.seed);
      if (!kept) return undefined;
      const run = runOf(plan);
      const changed = Object.keys(kept.run).find((key) => !isDeepStrictEqual(run[key], kept.run[key]));
      if (changed) throw new Refusal(`${folder} holds a run with another ${changed}; name another folder.`);
      const { round } = kept.checkpoint;
      if (round > Number(plan.settings.rounds))
        throw new Refusal(`${folder} is already at round ${round}; set rounds to at least that.`);
      console.error(`Seed ${plan.seed} goes on from round ${round}.`);
      if (kept.formatVersion === FORMAT_VERSION) return kept;
      return { ...kept, checkpoint: nameTensors(kept.checkpoint as unknown as Checkpoint1, plan.name, plan.settings) };
    },
    async keep(plan, played) {
      const adapters = base
        ? await (await import('../engine/adapters')).adapterFiles(base, plan, played.checkpoint)
        : {};
      try {
        for (const [name, file] of Object.entries(adapters))
          await keepFile(pathOf(plan, name), new Uint8Array(await file.arrayBuffer()));
        await keepFile(
          pathOf(plan, 'checkpoint.bin'),
          serialize({ ...played, formatVersion: FORMAT_VERSION, run: runOf(plan) } satisfies Kept),
        );
      } catch (error) {
        throw new Refusal(`${folder} cannot be written (${messageOf(error)}).`);
      }
    },
  };
}
