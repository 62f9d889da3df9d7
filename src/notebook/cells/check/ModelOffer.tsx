import { lowerFirst } from 'es-toolkit';
import { Download } from 'lucide-react';
import { useCallback, useState, type ReactNode } from 'react';
import { createStore, useStore, type StoreApi } from 'zustand';
import type { LabHandlers } from '../../../../workers/lab.worker';
import type { InputOf } from '../../../../workers/protocol';
import { SAMPLE_SETTINGS } from '../../../analysis/agreement/model-tools.meta';
import { cpuSeconds, describeDuration, tokensOf } from '../../../analysis/check/cost.meta';
import { CHECK_SETTINGS } from '../../../analysis/check/settings.meta';
import { byteSize, counted, listed } from '../../../core/format';
import { perObject } from '../../../core/memo';
import { judgesOf, judgingOf } from '../../../core/model-setup';
import { resolveSettings } from '../../../core/settings';
import type { LanguageRole } from '../../../models/kinds.meta';
import { TEST_COST } from '../../../models/llm/judge-test/result.meta';
import { ActivityBar } from '../../controls/ActivityBar';
import { Notice } from '../../controls/Notice';
import { SettingField } from '../../controls/SettingField';
import { useLatest } from '../../controls/useLatest';
import { callLab, defineAction, quoteCall } from '../../open/call';
import { useCell } from '../../open/cell';
import { focusCell } from '../../shell/AddCell';
import { currentLab, useCompute } from '../../stores/compute';
import { checkSize, currentSetup, downloadOffer, useModelChoices, useModels, useSetup } from '../../stores/models';
import { supplyFile } from '../data/reading';
import { RunButton, Status } from '../lifecycle/Status';
import { byModelOf, inputFor, settingsOf, type CheckCell, type CheckCellSpec } from './checking';

/** On a CPU a model is slow, so its first sample is small. */
const ANSWERS_ON_A_CPU = 12;

export function SetUp({ cell: { notebook, id }, label }: { cell: CheckCell; label: string }): ReactNode {
  const place = (): number => notebook.doc.cells.findIndex((other) => other.id === id) + 1;
  return (
    <button
      type="button"
      onClick={() =>
        focusCell(notebook.nearest(id, ({ kind }) => kind === 'models')?.id ?? notebook.add(place(), 'models'))
      }
    >
      {label}
    </button>
  );
}

function Offer({ cell }: { cell: CheckCell }): ReactNode {
  const { spec, data } = useCell(cell);
  const { server } = useSetup();
  const { name } = useModelChoices((choices) => choices.llm);
  const { model, offer, device, activity } = useModels((state) => state.llm);
  // The small networks are often faster on the CPU even where the judge has the GPU.
  const onGpu = useCompute(({ info }) => (device ?? info?.large) === 'webgpu' && !info?.software);
  const [answers, setAnswers] = useState(
    server || onGpu || 'judgedAnswers' in spec.settings ? settingsOf(spec).judgedAnswers : ANSWERS_ON_A_CPU,
  );
  const { value: work, error } = useLatest(
    useCallback(async () => {
      if (!data || !spec) return undefined;
      const input = inputFor(cell, byModelOf(cell));
      const settings = { ...input.spec.settings, verifier: 'llm', judgedAnswers: answers };
      return (await currentLab()).lab.call('modelWork', { ...input, spec: { ...input.spec, settings } });
    }, [cell, data, spec, answers]),
  );
  // Batches, reasons and votes change what a server is asked, so its calls are then counted as it would get them.
  const judging = JSON.stringify(server && judgingOf(server));
  const { value: quote } = useLatest(
    useCallback(async () => {
      if (!data || !spec || !judging) return undefined;
      const input = inputFor(cell, byModelOf(cell));
      const settings = { ...input.spec.settings, verifier: 'server', judgedAnswers: answers };
      return quoteCall('checkRubric', { ...input, spec: { ...input.spec, settings } });
    }, [cell, data, spec, answers, judging]),
  );
  const judges = server ? judgesOf(server) : [];
  async function accept(verifier: LanguageRole): Promise<void> {
    if (verifier === 'llm' && offer) await downloadOffer('llm', offer.plan);
    if (!currentSetup()[verifier] || (verifier === 'llm' && useModels.getState().llm.activity?.error)) return;
    cell.change({ settings: { ...cell.state.spec.settings, verifier, judgedAnswers: answers } });
    // The offer has shown the cost.
    byModelOf(cell).approve();
    await byModelOf(cell).run();
  }
  const local = model?.name ?? name;
  const inBrowser = Boolean(model ?? offer);
  const busy = Boolean(activity?.cancel);

  return (
    <div className="stack offer" data-testid="model-offer">
      <Notice kind="error">{error}</Notice>
      {work && (
        <p>
          The model would give <b>{counted(work.verdicts, 'verdict')}</b>, on a random sample of{' '}
          {counted(work.answers, 'answer')} to {counted(work.prompts, 'prompt')} and on {counted(work.probes, 'probe')}:
          about {counted(Number(tokensOf(work).toPrecision(2)), 'token')}, counting the {TEST_COST.calls} cases of the
          built-in test that it sits first. A larger sample later reuses these verdicts.
        </p>
      )}
      {server && (
        <div className="row" data-testid="server-offer">
          <p className="grow">
            These prompts, answers and criteria are{' '}
            <b>sent to {listed([...new Set(judges.map(({ address }) => address))])}</b>.
            {judging && quote && ` With your options, ${lowerFirst(quote.lines[0])}`}
          </p>
          <button type="button" className="primary" disabled={busy} onClick={() => void accept('server')}>
            {judges.length > 1 ? `Judge by a vote of ${judges.length}` : `Judge with ${server.model} on your server`}
          </button>
        </div>
      )}
      {inBrowser && (
        <div className="row" data-testid="browser-offer">
          <p className="grow">
            {server && 'Or keep them here: '}
            <b>{local}</b> runs in this browser, so your data stays on this computer.{' '}
            {offer && (
              <>
                It is a download of <b>{byteSize(offer.bytes)}</b>, kept for next time.{' '}
              </>
            )}
            {work && (
              <>
                On a CPU this takes <b>{describeDuration(cpuSeconds(work, local))}</b>
                {onGpu ? '; here it will use the GPU, which should be far faster' : ''}.
              </>
            )}{' '}
            Models this small often fail the test, and then give no findings.
          </p>
          <button type="button" className={server ? '' : 'primary'} disabled={busy} onClick={() => void accept('llm')}>
            {offer && <Download />}
            {offer ? `Download ${byteSize(offer.bytes)} and judge` : 'Judge in this browser'}
          </button>
        </div>
      )}
      <div className="row">
        <SetUp cell={cell} label="Use a server or another model" />
        <SettingField
          compact
          setting={CHECK_SETTINGS.judgedAnswers}
          value={answers}
          onChange={(value) => setAnswers(Number(value))}
        />
      </div>
      <ActivityBar
        activity={activity}
        describe={({ done, total }) => (model ? 'Loading…' : `${byteSize(done)} of ${byteSize(total)}`)}
      />
    </div>
  );
}

/** For criteria that no rule decides. Nothing is fetched before the first click, or downloaded before the second. */
export function ModelOffer({ cell, unjudged }: { cell: CheckCell; unjudged: number }): ReactNode {
  const [asked, setAsked] = useState(false);
  const ask = (): void => {
    const { model, offer, activity } = useModels.getState().llm;
    setAsked(true);
    if (!model && !offer && !activity?.cancel && !currentSetup().server) void checkSize('llm');
  };
  return (
    <Notice>
      <div className="row">
        <span className="grow">
          {unjudged === 1 ? 'One criterion needs' : `${counted(unjudged, 'criterion')} need`} a language model, and
          until then {unjudged === 1 ? 'is' : 'are'} left out of the score.
        </span>
        {!asked && (
          <button type="button" className="primary" onClick={ask}>
            Let a model judge {unjudged === 1 ? 'it' : 'them'}…
          </button>
        )}
      </div>
      {asked && <Offer cell={cell} />}
    </Notice>
  );
}

const outcomeIn = perObject<CheckCell, StoreApi<{ summary?: string }>>(() => createStore(() => ({})));

function samplingInput(cell: CheckCell): InputOf<LabHandlers, 'samplePool'> {
  const models = currentSetup();
  const settings = { ...resolveSettings(SAMPLE_SETTINGS), verifier: samplingRole(), adds: true };
  return { data: cell.requireData().input, models, spec: { settings } };
}

const samplingRole = (): LanguageRole => (currentSetup().server ? 'server' : 'llm');

/** The larger pool becomes the Data cell's file, and so is no result of this cell's. */
export const samplingOf = defineAction<CheckCellSpec>({
  settings: () => [{ verifier: samplingRole() }],
  quote: (cell) => quoteCall('samplePool', samplingInput(cell)),
  async compute(cell, options): Promise<undefined> {
    const name = `${cell.requireData().summary.title.replace(/\..*$/, '')}-sampled.jsonl`;
    const { jsonl, summary } = await callLab('samplePool', samplingInput(cell), options);
    outcomeIn(cell).setState({ summary });
    supplyFile(cell, new File([jsonl], name));
  },
});

export function SampleOutcome({ cell }: { cell: CheckCell }): ReactNode {
  const { summary } = useStore(outcomeIn(cell));
  return <Notice>{summary && `Sampled: ${summary}`}</Notice>;
}

/** For data with one answer to a prompt, or none. */
export function SampleOffer({ cell }: { cell: CheckCell }): ReactNode {
  const { llm, server } = useSetup();
  const { prompts, answers } = resolveSettings(SAMPLE_SETTINGS);
  return (
    <Notice>
      <div className="row">
        <span className="grow">
          Some findings need several answers to a prompt. A language model can write {answers} more for each of the
          first {counted(prompts, 'prompt')}, which then replace the data; Undo brings it back.
        </span>
        {(server ?? llm) ? (
          <RunButton secondary output={samplingOf(cell)}>
            Sample more answers from {server?.model ?? llm?.name}
          </RunButton>
        ) : (
          <SetUp cell={cell} label="Set up a model to sample from" />
        )}
      </div>
      <Status output={samplingOf(cell)} />
    </Notice>
  );
}
