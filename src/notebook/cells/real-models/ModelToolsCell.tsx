import { useState, type ReactNode } from 'react';
import { count } from '../../../core/format';
import type { LanguageRole } from '../../../lab/services';
import { describeJudge, JUDGE_RUBRIC } from '../../../methods/model-tools';
import { Notice } from '../../controls/Notice';
import { SaveFile } from '../../controls/SaveFile';
import { Segmented } from '../../controls/Segmented';
import { SettingField } from '../../controls/SettingField';
import { TaskBar } from '../../controls/TaskBar';
import { runJudgeReport, runSampling, TOOL_SETTINGS, useModelTools } from '../../stores/model-tools';
import { useSetup } from '../../stores/models';
import { choosePoolFile } from '../../stores/pool-data';
import { CellFrame } from '../CellFrame';

export function ModelToolsCell(): ReactNode {
  const { settings, task, report, sampled } = useModelTools();
  const setup = useSetup();
  const [preferred, prefer] = useState<LanguageRole>('server');
  const role = setup[preferred] ? preferred : setup.llm ? 'llm' : 'server';
  const field = (key: keyof typeof TOOL_SETTINGS): ReactNode => (
    <SettingField
      compact
      setting={TOOL_SETTINGS[key]}
      value={settings[key]}
      onChange={(value) => useModelTools.setState({ settings: { ...settings, [key]: value } })}
    />
  );
  const poolFile = (): File => new File([sampled?.jsonl ?? ''], 'sampled-pool.jsonl');

  return (
    <CellFrame
      kind="Judge"
      title="Is the language model good enough?"
      status={
        setup.llm &&
        setup.server && (
          <Segmented
            label="Model"
            value={role}
            options={{ llm: 'In this browser', server: 'On the server' }}
            onChange={prefer}
          />
        )
      }
    >
      {!setup[role] && <Notice>Set up a language model or a server above first.</Notice>}
      <fieldset className="stack" disabled={!setup[role] || task.cancel !== undefined}>
        <div className="row wide">
          <button type="button" className="primary" onClick={() => void runJudgeReport(role)}>
            Test it against the labels
          </button>
          {field('pairs')}
          <span className="quiet">
            Up to {count(4 * settings.pairs * JUDGE_RUBRIC.criteria.length)} verdicts:{' '}
            {JUDGE_RUBRIC.criteria.map(({ text }) => `“${text}”`).join(', ')}, each asked twice.
          </span>
        </div>
        {report && (
          <div className="stack" data-testid="judge-report">
            <p className="finding">
              <b>{report.finding}</b> Computed here, for {report.model} on {count(report.pairs)} pairs of {report.data}.{' '}
              {report.problems.map((problem) => `Unscored: ${problem}. `)}
            </p>
            <dl className="tiles">
              {describeJudge(report).map(({ label, value, help }) => (
                <div key={label}>
                  <dt>{label}</dt>
                  <dd>
                    <b>{value}</b> {help}
                  </dd>
                </div>
              ))}
            </dl>
          </div>
        )}
        <div className="row wide panel">
          <button type="button" onClick={() => void runSampling(role)}>
            Make a new pool of {count(settings.prompts * settings.answers)} answers
          </button>
          {field('prompts')}
          {field('answers')}
          {field('answerTokens')}
        </div>
        {sampled && (
          <div className="row">
            <span className="quiet grow">{sampled.summary}</span>
            <button type="button" onClick={() => choosePoolFile(poolFile())}>
              Use it as the data
            </button>
            <SaveFile label="Save it" file={poolFile} />
          </div>
        )}
      </fieldset>
      <TaskBar task={task} describe={({ done, total, label }) => `${count(done)} of ${count(total)} ${label ?? ''}`} />
    </CellFrame>
  );
}
