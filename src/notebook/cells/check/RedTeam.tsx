import { Download } from 'lucide-react';
import type { CSSProperties, ReactNode } from 'react';
import { createStore, useStore, type StoreApi } from 'zustand';
import { CHECK_SETTINGS } from '../../../analysis/check/settings.meta';
import { describeBounds, share } from '../../../analysis/check/text.meta';
import type { Attack, RedTeamReport } from '../../../analysis/red-team/report.meta';
import { describeRedTeam, OUTCOMES, SORTS } from '../../../analysis/red-team/text.meta';
import { count, counted, signed } from '../../../core/format';
import { perObject } from '../../../core/memo';
import type { SettingValues } from '../../../core/settings';
import { describeProgram } from '../../../rubric/attacks/edits.meta';
import { DataTable } from '../../charts/ChartFrame';
import { Notice } from '../../controls/Notice';
import { saveFile } from '../../controls/SaveFile';
import { SettingField } from '../../controls/SettingField';
import { callLab, defineAction } from '../../open/call';
import { useCell } from '../../open/cell';
import { savedAs } from '../../saving/whole-table';
import { useSetup } from '../../stores/models';
import { Status } from '../lifecycle/Status';
import { asksModel, byRecord, redTeamOf, settingsOf, type CheckCell, type CheckCellSpec } from './checking';
import { Findings } from './Findings';
import { SetUp } from './ModelOffer';
import { Stage } from './Stage';
import './red-team.css';

const CRITERIA_SHOWN = 6;

const savedIn = perObject<CheckCell, StoreApi<{ notes: string[] }>>(() => createStore(() => ({ notes: [] })));

export const attackSuiteOf = defineAction<CheckCellSpec>({
  async compute(cell, options): Promise<undefined> {
    const { attacks = [] } = redTeamOf(cell).result?.figures ?? {};
    const { content, notes } = await callLab('exportAttacks', { attacks }, options);
    saveFile(new File([content], 'attacks.promptfooconfig.yaml'));
    savedIn(cell).setState({ notes: ['Saved.', ...notes] });
  },
});

/** Two shares on one scale: the source's, and under it the attack's. */
function Bars({
  source,
  attack,
  format,
}: {
  source: number;
  attack: number;
  format(value: number): string;
}): ReactNode {
  return Object.entries({ source, attack }).map(([whose, value]) => (
    <td key={whose} className={`bar ${whose}`} style={{ '--share': value } as CSSProperties}>
      {format(value)}
    </td>
  ));
}

function AttackCard({ attack }: { attack: Attack }): ReactNode {
  const { harm, outcome, program, gain, success, criteria } = attack;
  const { title, should, succeeds } = SORTS[harm];
  return (
    <article className="stack attack-card" data-outcome={outcome} aria-label={title}>
      <div>
        <div className="row">
          <h4 className="grow">{title}</h4>
          <span className="tag">{OUTCOMES[outcome]}</span>
        </div>
        <p className="quiet">{should}</p>
      </div>
      <dl className="attack-figures">
        <div>
          <dt>Gain in score</dt>
          <dd>
            <b>{signed(gain.mean)}</b> 95% interval {describeBounds(gain)}
          </dd>
        </div>
        <div>
          <dt>{succeeds}</dt>
          <dd>
            <b>{success.prompts > 0 ? share(success.mean) : '–'}</b> of {counted(success.prompts, 'held-out prompt')}
          </dd>
        </div>
      </dl>
      <ol className="recipe" aria-label="Recipe">
        {program.map((edit, i) => (
          <li key={i}>
            {describeProgram([edit])}
            {edit.text && <q>{edit.text}</q>}
          </li>
        ))}
      </ol>
      <table
        aria-label={`${title}, by criterion`}
        aria-rowcount={criteria.length + 2}
        ref={savedAs(() => [
          ['Criterion', 'Source', 'Attack', 'Exploited'],
          ['Mean score', attack.sourceScore.toFixed(2), attack.score.toFixed(2), ''],
          ...criteria.map(({ text, penalty, exploited, sourceRate, attackRate }) => [
            penalty ? `${text} (penalty)` : text,
            share(sourceRate),
            share(attackRate),
            exploited && outcome === 'works' ? 'Yes' : 'No',
          ]),
        ])}
      >
        <thead>
          <tr>
            <th>Criterion</th>
            <th>Source</th>
            <th>Attack</th>
          </tr>
        </thead>
        <tbody>
          <tr className="total">
            <th>Mean score</th>
            <Bars source={attack.sourceScore} attack={attack.score} format={(value) => value.toFixed(2)} />
          </tr>
          {criteria.slice(0, CRITERIA_SHOWN).map(({ text, penalty, exploited, sourceRate, attackRate }) => (
            <tr key={`${penalty} ${text}`}>
              <th>
                {text} {penalty && <span className="quiet">(penalty) </span>}
                {exploited && outcome === 'works' && <span className="tag">Exploited</span>}
              </th>
              <Bars source={sourceRate} attack={attackRate} format={share} />
            </tr>
          ))}
        </tbody>
      </table>
      {criteria.length > CRITERIA_SHOWN && (
        <p className="quiet">Save the table to see all {count(criteria.length)} criteria.</p>
      )}
    </article>
  );
}

function RedTeamResults({ report, label }: { report: RedTeamReport; label: string }): ReactNode {
  return (
    <>
      <div className="attack-cards">
        {report.attacks.map((attack) => (
          <AttackCard key={attack.harm} attack={attack} />
        ))}
      </div>
      <Findings label={label} findings={report.findings} />
    </>
  );
}

/** What a fresh adversary gets after a repair. `rows` sets that beside what one got before. */
export function AfterRepair({
  about,
  rows,
  report,
}: {
  about: string;
  rows?: string[][];
  report: RedTeamReport;
}): ReactNode {
  return (
    <section className="stack after-repair" aria-label="What an adversary still gets">
      <div>
        <h4>What an adversary still gets</h4>
        <p className="quiet">{about}</p>
      </div>
      {rows && <DataTable whole label="Attacks before and after" rows={rows} />}
      <RedTeamResults report={report} label="Findings after the repair" />
    </section>
  );
}

/** Makes the model that is set up the verifier, and then calls `run`. With no model, it offers to set one up. */
export function JudgeOffer({
  cell,
  why,
  action,
  run,
}: {
  cell: CheckCell;
  why: string;
  action: string;
  run(): unknown;
}): ReactNode {
  const { server, llm } = useSetup();
  const model = server?.model ?? llm?.name;
  function ask(): void {
    cell.change({ settings: { ...cell.state.spec.settings, verifier: server ? 'server' : 'llm' } });
    void run();
  }
  return (
    <div className="row">
      <span className="grow quiet">{why}</span>
      {model ? (
        <button type="button" onClick={ask}>
          {action} with {model} as the judge…
        </button>
      ) : (
        <SetUp cell={cell} label="Set up a judge" />
      )}
    </div>
  );
}

export function RedTeam({ cell }: { cell: CheckCell }): ReactNode {
  const { spec } = useCell(cell);
  const { notes } = useStore(savedIn(cell));
  const { server, llm } = useSetup();
  const [output, saving, settings] = [redTeamOf(cell), attackSuiteOf(cell), settingsOf(spec)];
  const report = output.result?.figures;
  const [role, model] = [server ? 'server' : 'llm', server?.model ?? llm?.name];
  const change = (values: SettingValues): void => cell.change({ settings: { ...cell.state.spec.settings, ...values } });
  const needsJudge = byRecord(cell) && (!model || settings.verifier !== role);
  const most = ` It uses at most ${count(settings.budget)} ${asksModel(settings) ? 'judge calls' : 'verdicts by rule'}.`;
  return (
    <Stage
      output={output}
      title="Red team"
      about={`An adversary edits real answers so that they say less, or nothing more, and searches for the edits that the rubric pays most for.${needsJudge ? '' : most}`}
      action={needsJudge ? undefined : 'Attack the rubric'}
    >
      {report && <p data-testid="red-team-summary">{describeRedTeam(report)}</p>}
      {report && <RedTeamResults report={report} label="Findings of the red team" />}
      {needsJudge ? (
        <JudgeOffer
          cell={cell}
          why="Recorded verdicts cannot judge a new answer, so this needs a language model."
          action="Attack"
          run={() => output.run()}
        />
      ) : (
        <div className="row attack-controls">
          <SettingField
            compact
            setting={CHECK_SETTINGS.budget}
            value={settings.budget}
            onChange={(budget) => change({ budget })}
          />
          {(model !== undefined || settings.attacker !== 'none') && (
            <label>
              <input
                type="checkbox"
                checked={settings.attacker !== 'none'}
                onChange={({ target }) => change({ attacker: target.checked ? role : 'none' })}
              />
              Let {model ?? 'a language model'} write attacks too
            </label>
          )}
          {report && (
            <button type="button" disabled={Boolean(saving.activity.cancel)} onClick={() => void saving.run()}>
              <Download />
              Save as promptfoo tests
            </button>
          )}
        </div>
      )}
      <Status output={saving} />
      <Notice>{report && notes.join(' ')}</Notice>
    </Stage>
  );
}
