import { useCallback, useLayoutEffect, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { perObject, recent } from '../../../core/memo';
import type { Evidence } from '../../../environments/answer-pool/evidence';
import { needsLanguageModel } from '../../../models/kinds.meta';
import { Notice } from '../../controls/Notice';
import { Picker } from '../../controls/Picker';
import { useLatest } from '../../controls/useLatest';
import { testPrompts } from '../run/RunPicture';
import type { EvidenceProps, Moment, VariantProps } from '../run/view';
import { MethodViews } from './MethodViews';
import { PromptEvidence } from './PromptEvidence';
import { tellingPrompt } from './telling-prompt';

interface Loaded {
  moment: Moment;
  prompts: string[];
  index: number;
  /** Why this prompt is shown, unless the person chose it. */
  reason?: string;
  now: Evidence;
  before?: Evidence;
}

// While playing, each round's evidence is the next one's "before".
const memories = perObject(() => recent<Evidence>(8));

async function load({ runner, variant, cursor }: VariantProps, wanted?: number): Promise<Loaded> {
  const id = variant.run?.recipe.id ?? '';
  const prompts = await testPrompts(runner, variant);
  const { index, reason } =
    wanted === undefined
      ? tellingPrompt(variant.records[cursor])
      : { index: wanted % prompts.length, reason: undefined };
  const part = cursor === variant.records.length - 1 ? variant.part : undefined;
  const at = (round: number, within?: typeof part): Promise<Evidence> =>
    memories(runner)([id, round, within?.stagesDone, index].join(), async () => {
      const { lab, input } = await runner.reach(variant, round);
      const checkpoint = within?.checkpoint ?? (await runner.checkpoint(variant, round));
      return lab.call('evidence', { ...input, checkpoint, prompt: index });
    });
  const round = part ? cursor + 1 : cursor;
  return {
    moment: { variant, cursor },
    prompts,
    index,
    reason: part ? undefined : reason,
    before: round > 0 ? await at(round - 1) : undefined,
    now: await at(round, part),
  };
}

export default function EvidencePanel({ runner, variant, cursor, onShow }: EvidenceProps): ReactNode {
  const wanted = useStore(runner.store, (state) => state.prompt);
  const { value, error } = useLatest(
    useCallback(() => load({ runner, variant, cursor }, wanted), [runner, variant, cursor, wanted]),
  );
  const criteria = value?.now.criteria;
  const moment = value?.moment;
  useLayoutEffect(() => {
    runner.store.setState({ shownCriteria: criteria ?? [] });
    onShow(moment);
    return () => onShow(undefined);
  }, [runner, criteria, moment, onShow]);
  const record = moment ? moment.variant.records[moment.cursor] : variant.records[cursor];

  return (
    <>
      {!value && !error && <div className="loading" role="status" aria-label="Loading the evidence" />}
      <Notice kind="error">{error}</Notice>
      {value && (
        <>
          <Picker
            what="test prompt"
            count={value.prompts.length}
            index={value.index}
            describe={(i) => value.prompts[i]}
            onPick={(prompt) => runner.store.setState({ prompt })}
          />
          {needsLanguageModel({ verifier: variant.spec.settings.verifier }) &&
            Boolean(record.metrics.unscoredShare) && (
              <Notice>
                Some of this round’s verdicts failed. The evidence asks the judge for them once more, so it may hold
                verdicts that the charts were computed without.
              </Notice>
            )}
          <PromptEvidence key={value.now.prompt} now={value.now} before={value.before} remark={value.reason} />
        </>
      )}
      <MethodViews record={record} />
    </>
  );
}
