import { ChevronDown, Trash2 } from 'lucide-react';
import { Fragment, useCallback, useState, type ReactNode } from 'react';
import { LIMITS } from '../../../core/limits';
import type { CheckReport, Example } from '../../../analysis/check/report.meta';
import { share } from '../../../analysis/check/text.meta';
import type { Criterion } from '../../../rubric/criteria/criterion';
import { APPROXIMATION, isApproximate } from '../../../rubric/rules/approximation';
import { describeRule } from '../../../rubric/rules/describe';
import { suggestRule } from '../../../rubric/rules/match';
import { IconButton } from '../../controls/IconButton';
import { Meter } from '../../controls/Meter';
import { Notice } from '../../controls/Notice';
import { useLatest } from '../../controls/useLatest';
import { useCell } from '../../open/cell';
import { currentLab } from '../../stores/compute';
import { AddCriteria, useImporting } from './AddCriteria';
import { byModel, type CheckCell } from './checking';
import { InlineField } from './InlineField';
import { ExampleView } from './ExampleView';
import { RubricDrop } from './RubricDrop';
import { RuleBuilder } from './RuleBuilder';

/** Two real answers under the rubric as it stands, by rules alone. */
function Preview({ cell }: { cell: CheckCell }): ReactNode {
  const { spec, data } = useCell(cell);
  const { criteria } = spec;
  const [index, setIndex] = useState(0);
  const { value, error } = useLatest(
    useCallback(async (): Promise<Example | undefined> => {
      const byRules = { rubric: { criteria }, seed: 0, settings: {} };
      return (
        data && (await currentLab()).lab.call('previewRubric', { data: data.input, spec: byRules, models: {}, index })
      );
    }, [criteria, data, index]),
  );
  return (
    <div className="stack" data-testid="preview">
      <Notice kind="error">{error}</Notice>
      {value && <ExampleView example={value} more="Another prompt" onMore={() => setIndex(index + 1)} />}
    </div>
  );
}

export function RubricEditor({ cell, report }: { cell: CheckCell; report?: CheckReport }): ReactNode {
  const { criteria, guessed } = useCell(cell).spec;
  const importing = useImporting(cell);
  const [open, setOpen] = useState<number>();
  const [previewing, setPreviewing] = useState(false);
  const unconfirmed = criteria.filter(({ text, rule }) => rule && guessed.includes(text));

  const edit = (
    i: number,
    change: Partial<Criterion>,
    guess = !('rule' in change) && guessed.includes(criteria[i].text),
  ): void => {
    const next = { ...criteria[i], ...change };
    const others = guessed.filter((text) => text !== criteria[i].text);
    cell.change({ criteria: criteria.with(i, next), guessed: guess ? [...others, next.text] : others });
  };
  /** A rule that came from the old wording follows the new. One that was built by hand stays. */
  const reword = (i: number, text: string): void => {
    const { rule, text: old } = criteria[i];
    const follows = !rule || JSON.stringify(rule) === JSON.stringify(suggestRule(old));
    edit(i, follows ? { text, rule: suggestRule(text) } : { text }, follows);
  };
  const textProblem = (i: number, typed: string): string | undefined =>
    !typed
      ? 'Write the criterion.'
      : criteria.some(({ text }, j) => j !== i && text === typed)
        ? 'The rubric already has this criterion.'
        : undefined;

  return (
    <RubricDrop onRubric={(file) => void importing.take(file)}>
      {criteria.length > 0 && (
        <div className="scroll">
          <table className="editor" aria-label="The rubric">
            <thead>
              <tr>
                <th>Criterion</th>
                <th>Weight</th>
                <th>Judged by</th>
                <th>Pass rate</th>
                <td />
              </tr>
            </thead>
            <tbody>
              {criteria.map(({ text, weight, rule }, i) => {
                const passRate = report?.criteria.find((criterion) => criterion.text === text)?.passRate ?? null;
                const state = !rule
                  ? byModel(cell)
                    ? 'model'
                    : 'unjudged'
                  : guessed.includes(text)
                    ? 'guessed'
                    : 'ruled';
                return (
                  <Fragment key={i}>
                    <tr>
                      <td>
                        <InlineField
                          label={`Criterion ${i + 1}`}
                          value={text}
                          subject={text}
                          most={LIMITS.criterionCharacters}
                          problemOf={(typed) => textProblem(i, typed)}
                          onChange={(typed) => reword(i, typed)}
                        />
                      </td>
                      <td>
                        <InlineField
                          numeric
                          label={`Weight ${i + 1}`}
                          value={String(weight)}
                          subject={text}
                          problemOf={(typed) =>
                            typed && Math.abs(Number(typed)) <= LIMITS.weight ? undefined : 'Enter a number.'
                          }
                          onChange={(typed) => edit(i, { weight: Number(typed) })}
                        />
                      </td>
                      <td>
                        <button
                          type="button"
                          className={`judge ${state}`}
                          aria-expanded={open === i}
                          onClick={() => setOpen(open === i ? undefined : i)}
                        >
                          <span>
                            <b>{{ model: 'Model', unjudged: 'Unjudged', guessed: 'Matched', ruled: 'Rule' }[state]}</b>{' '}
                            {isApproximate(criteria[i]) && <span title={APPROXIMATION}>≈ approximately: </span>}
                            {rule ? describeRule(rule) : state === 'unjudged' && 'left out of the score'}
                          </span>
                          <ChevronDown />
                        </button>
                      </td>
                      <td>
                        {passRate === null ? (
                          '–'
                        ) : (
                          <Meter of="verifier" share={passRate}>
                            {share(passRate)}
                          </Meter>
                        )}
                      </td>
                      <td className="advanced">
                        <IconButton
                          label={`Remove “${text}”`}
                          onClick={() => (setOpen(undefined), cell.change({ criteria: criteria.toSpliced(i, 1) }))}
                        >
                          <Trash2 />
                        </IconButton>
                      </td>
                    </tr>
                    {open === i && (
                      <tr data-unsaved>
                        <td colSpan={5}>
                          <RuleBuilder text={text} rule={rule} onChange={(next) => edit(i, { rule: next })} />
                        </td>
                      </tr>
                    )}
                  </Fragment>
                );
              })}
            </tbody>
          </table>
        </div>
      )}
      {unconfirmed.length > 0 && (
        <Notice>
          <div className="row">
            <span className="grow">
              {unconfirmed.length === 1 ? 'One rule was' : `${unconfirmed.length} rules were`} matched to your wording.
              Click a match to change or remove it.
            </span>
            <button type="button" onClick={() => cell.change({ guessed: [] })}>
              Confirm the matches
            </button>
          </div>
        </Notice>
      )}
      <AddCriteria cell={cell} empty={criteria.length === 0} importing={importing} />
      {criteria.some(({ rule }) => rule) && (
        <details
          className="drawer"
          open={previewing || open !== undefined}
          onToggle={({ currentTarget }) => setPreviewing(currentTarget.open)}
        >
          <summary>Try it on real answers</summary>
          {previewing && <Preview cell={cell} />}
        </details>
      )}
    </RubricDrop>
  );
}
