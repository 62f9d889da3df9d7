import { ChevronLeft, ChevronRight, GitFork } from 'lucide-react';
import { useCallback, useState, type ReactNode } from 'react';
import type { Evidence } from '../../../lab/evidence';
import { Notice } from '../../controls/Notice';
import { Segmented } from '../../controls/Segmented';
import { useLatest } from '../../controls/useLatest';
import { fetchEvidence, fetchTestPrompts, MAX_LANES, poolPlayback, usePoolRun, type Lane } from '../../stores/pool-run';
import { ForkDialog } from './ForkDialog';
import { MethodViews } from './MethodViews';
import { PromptEvidence } from './PromptEvidence';

interface Loaded {
  prompts: string[];
  index: number;
  now: Evidence;
  before?: Evidence;
}

async function load(lane: Lane, cursor: number, wanted: number): Promise<Loaded> {
  const prompts = await fetchTestPrompts(lane);
  const index = ((wanted % prompts.length) + prompts.length) % prompts.length;
  const part = cursor === lane.rounds.length - 1 ? lane.part : undefined;
  const [before, now] = part ? [lane.rounds[cursor], part] : [lane.rounds[cursor - 1], lane.rounds[cursor]];
  // Up to its fork, a lane's rounds are its parent's, and were made under the parent's spec.
  const owner = (round: number): Lane => {
    let own = lane;
    while (own.fork && round <= own.fork.round) own = own.fork.parent;
    return own;
  };
  const round = part ? cursor + 1 : cursor;
  return {
    prompts,
    index,
    now: await fetchEvidence(owner(round), now.checkpoint, index),
    before: before && (await fetchEvidence(owner(round - 1), before.checkpoint, index)),
  };
}

function LaneEvidence({ lane, cursor }: { lane: Lane; cursor: number }): ReactNode {
  const lanes = usePoolRun((state) => state.lanes);
  const [wanted, setWanted] = useState(0);
  const [forking, setForking] = useState(false);
  const { value, error } = useLatest(useCallback(() => load(lane, cursor, wanted), [lane, cursor, wanted]));
  const partWay = lane.part && cursor === lane.rounds.length - 1;
  const full = lanes.length >= MAX_LANES;

  return (
    <section className="panel stack" aria-label="Evidence">
      <div className="row">
        <h3 className="grow">
          The evidence, {partWay ? `part-way through round ${cursor + 1}` : `at round ${cursor}`}
        </h3>
        {lanes.length > 1 && (
          <Segmented
            label="Run"
            value={String(lanes.indexOf(lane))}
            options={Object.fromEntries(lanes.map(({ title }, i) => [i, title]))}
            onChange={(focus) => usePoolRun.setState({ focus: Number(focus) })}
          />
        )}
        <button
          type="button"
          disabled={full}
          title={
            full ? 'Remove a run to make room' : 'Change the rubric or a setting, and continue beside the original'
          }
          onClick={() => {
            poolPlayback.getState().pause();
            setForking(true);
          }}
        >
          <GitFork />
          Fork from round {cursor}
        </button>
      </div>
      <Notice kind="error">{error}</Notice>
      {value && (
        <>
          <div className="row picker">
            <button
              type="button"
              className="icon"
              aria-label="Previous prompt"
              onClick={() => setWanted(value.index - 1)}
            >
              <ChevronLeft />
            </button>
            <button type="button" className="icon" aria-label="Next prompt" onClick={() => setWanted(value.index + 1)}>
              <ChevronRight />
            </button>
            <select
              aria-label="Test prompt"
              value={value.index}
              onChange={(event) => setWanted(Number(event.target.value))}
            >
              {value.prompts.map((prompt, i) => (
                <option key={i} value={i}>
                  Test prompt {i + 1} of {value.prompts.length}: {prompt}
                </option>
              ))}
            </select>
          </div>
          <PromptEvidence key={value.now.prompt} now={value.now} before={value.before} />
        </>
      )}
      <MethodViews record={lane.rounds[cursor].record} />
      {forking && (
        <ForkDialog lane={lane} round={cursor} shown={value?.now.criteria ?? []} onClose={() => setForking(false)} />
      )}
    </section>
  );
}

export function EvidencePanel({ cursor }: { cursor: number }): ReactNode {
  const lane = usePoolRun(({ lanes, focus }) => [lanes[focus], ...lanes].find(({ rounds }) => rounds.length > 0));
  return lane && <LaneEvidence lane={lane} cursor={Math.min(cursor, lane.rounds.length - 1)} />;
}
