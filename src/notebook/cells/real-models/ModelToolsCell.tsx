import { omit } from 'es-toolkit';
import type { ReactNode } from 'react';
import {
  describeJudge,
  JUDGE_RUBRIC,
  JUDGE_SETTINGS,
  SAMPLE_SETTINGS,
} from '../../../analysis/agreement/model-tools.meta';
import { counted } from '../../../core/format';
import { resolveSettings, type SettingValues, type ValuesOf } from '../../../core/settings';
import type { LanguageRole } from '../../../models/kinds.meta';
import { Notice } from '../../controls/Notice';
import { SaveFile } from '../../controls/SaveFile';
import { Segmented } from '../../controls/Segmented';
import { SettingField } from '../../controls/SettingField';
import { Tiles } from '../../controls/Tiles';
import { defineCall } from '../../open/call';
import { useCell, type Cell } from '../../open/cell';
import { currentSetup, useSetup } from '../../stores/models';
import { CellFrame } from '../CellFrame';
import { NoData } from '../data/NoData';
import { supplyFile } from '../data/reading';
import { RunButton, Status } from '../lifecycle/Status';

const TOOL_SETTINGS = { ...JUDGE_SETTINGS, ...SAMPLE_SETTINGS };

export interface ToolsSpec {
  settings: SettingValues;
  /** The language model that is asked. */
  role?: LanguageRole;
}

const settingsOf = ({ settings }: ToolsSpec): ValuesOf<typeof TOOL_SETTINGS> =>
  resolveSettings(TOOL_SETTINGS, settings);
const TOOL = {
  optional: true,
  ready: ({ state: { data } }: Cell<ToolsSpec>): boolean => data !== undefined && roleOf({}) !== undefined,
};

/** The one that the spec names, or else one that is set up. */
function roleOf({ role = 'server' }: Pick<ToolsSpec, 'role'>): LanguageRole | undefined {
  return ([role, 'llm', 'server'] as const).find((name) => currentSetup()[name]);
}

const reportOf = defineCall({
  ...TOOL,
  name: 'report',
  label: 'The judge against the labels',
  call: 'judgeReport',
  inputs: (spec: ToolsSpec) => ({
    model: spec.role,
    settings: { pairs: settingsOf(spec).pairs, verifier: roleOf(spec) ?? 'server' },
  }),
  details: (report) => [counted(report.pairs, 'pair'), `agreement ${describeJudge(report)[0].value}`],
  failed: ({ unscoredShare }) => unscoredShare > 0,
});

const sampledOf = defineCall({
  ...TOOL,
  name: 'sampled',
  label: 'A new pool',
  call: 'samplePool',
  inputs: (spec: ToolsSpec) => ({
    model: spec.role,
    settings: { ...omit(settingsOf(spec), ['pairs']), verifier: roleOf(spec) ?? 'server' },
  }),
  details: ({ summary }) => [summary],
});

export const outputs = [reportOf, sampledOf];

export function View({ cell }: { cell: Cell<ToolsSpec> }): ReactNode {
  const { spec, data } = useCell(cell);
  const settings = settingsOf(spec);
  const [report, sampled] = [reportOf(cell).result?.figures, sampledOf(cell).result?.figures];
  const setup = useSetup();
  const role = roleOf(spec);
  const field = (key: keyof typeof TOOL_SETTINGS): ReactNode => (
    <SettingField
      compact
      setting={TOOL_SETTINGS[key]}
      value={settings[key]}
      onChange={(value) => cell.change({ settings: { ...spec.settings, [key]: value } })}
    />
  );
  const poolFile = (): File => new File([sampled?.jsonl ?? ''], 'sampled-pool.jsonl');

  return (
    <CellFrame
      cell={cell}
      kind="Judge"
      title="Is the language model good enough?"
      status={
        setup.llm &&
        setup.server && (
          <Segmented
            label="Model"
            value={role ?? 'server'}
            options={{ llm: 'In this browser', server: 'On the server' }}
            onChange={(next) => cell.change({ role: next })}
          />
        )
      }
    >
      <NoData cell={cell} />
      {!role && <Notice>Set up a language model or a server in a Models cell first.</Notice>}
      <div className="stack">
        <div className="row wide">
          <RunButton output={reportOf(cell)}>Test it against the labels</RunButton>
          {field('pairs')}
          <span className="quiet">
            {data?.summary.rubrics
              ? `Up to ${counted(4 * settings.pairs, 'verdict')} for each criterion in a row’s rubric. Rows with no rubric are judged on`
              : `Up to ${counted(4 * settings.pairs * JUDGE_RUBRIC.criteria.length, 'verdict')}, on the criteria`}{' '}
            {JUDGE_RUBRIC.criteria.map(({ text }) => `“${text}”`).join(', ')}, each asked twice.
          </span>
        </div>
        <Status output={reportOf(cell)} />
        {report && (
          <div className="stack" data-testid="judge-report">
            <p className="finding">
              <b>{report.finding}</b> Computed here, for {report.model} on {counted(report.pairs, 'pair')} of{' '}
              {report.data}. {report.problems.map((problem) => `Unscored: ${problem}. `)}
            </p>
            <Tiles figures={describeJudge(report)} />
          </div>
        )}
        <div className="row wide panel">
          <RunButton secondary output={sampledOf(cell)}>
            Sample {counted(settings.prompts * settings.answers, 'new answer')}
          </RunButton>
          {field('prompts')}
          {field('answers')}
          {field('answerTokens')}
        </div>
        <Status output={sampledOf(cell)} />
        {sampled && (
          <div className="row">
            <span className="quiet grow">{sampled.summary}</span>
            <button type="button" onClick={() => supplyFile(cell, poolFile())}>
              Use it as the data
            </button>
            <SaveFile label="Save it" file={poolFile} />
          </div>
        )}
      </div>
    </CellFrame>
  );
}
