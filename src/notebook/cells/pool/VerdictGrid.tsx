import { Check, Minus } from 'lucide-react';
import type { ReactNode } from 'react';
import { count, percent, signed } from '../../../core/format';
import type { AnswerEvidence, Evidence } from '../../../environments/answer-pool/evidence';
import type { Origin } from '../../../models/writers/written-rubric';
import type { Verdict } from '../../../rubric/criteria/criterion';
import { sameCriterion } from '../../charts/criterion-name';
import { pointsAt, usePointer, type Pointed } from '../../charts/pointer';
import { Approximate } from '../../controls/Approximate';
import { AnswerTag, keyOf } from '../cockpit/answers';
import { advantageCaption, ORIGINS, scoreCaption } from './captions';

interface Props {
  now: Evidence;
  before?: Pick<Evidence, 'criteria'>;
  selected: Pointed;
  onSelect(selection: Pointed): void;
}

type Graded = AnswerEvidence & Required<Pick<AnswerEvidence, 'graded'>>;

/** A to Z, then numbers. */
export function answerName(place: number): string {
  return place < 26 ? String.fromCharCode(65 + place) : String(place + 1);
}

type Footer = [label: string, help: string, show: (answer: Graded) => string | undefined];

const scoreOf = ({ graded }: Graded): string => graded.score?.toFixed(2) ?? 'unscored';
const advantageOf = ({ graded }: Graded): string | undefined =>
  graded.advantage === null ? undefined : signed(graded.advantage);
const qualityOf = ({ quality }: Graded): string | undefined => quality?.toFixed(2);

function footerOf(now: Evidence): Footer[] {
  if (now.logged) {
    const footer: Footer[] = [
      ['Reward', '', scoreOf],
      ['Advantage', '', advantageOf],
      ['Reference', '', qualityOf],
    ];
    return now.answers.some(({ quality }) => quality !== null) ? footer : footer.slice(0, -1);
  }
  return [
    ['Score', scoreCaption(now), scoreOf],
    ['Advantage', advantageCaption(now), advantageOf],
    ['Probability', 'The policy’s chance of giving this answer', ({ probability = 0 }) => percent(probability, 0)],
    ['Quality', 'The label’s percentile, which the policy never sees', qualityOf],
  ];
}

const isPick = (origin?: Origin): boolean => origin === 'writer' || origin === 'prior' || origin === 'learned';

function VerdictMark({ verdict }: { verdict: Verdict }): ReactNode {
  return verdict === null ? '?' : verdict === 1 ? <Check /> : verdict === 0 ? <Minus /> : verdict.toFixed(1);
}

/** Criteria × answers, with the rubric shown as a diff against the round before. */
export function VerdictGrid({ now, before, selected, onSelect }: Props): ReactNode {
  const columns = now.answers.flatMap((answer, place) =>
    answer.graded ? [{ answer: answer as Graded, name: answerName(place) }] : [],
  );
  const { criteria = [] } = now;
  const pointer = usePointer();
  const earlier = before?.criteria;
  const dropped =
    earlier?.filter(({ text }) => !criteria.some((criterion) => sameCriterion(criterion.text, text))) ?? [];

  return (
    <div className="scroll" tabIndex={0} role="group" aria-label="Verdicts">
      <table className="grid">
        <thead>
          <tr>
            <th>
              {earlier && !now.logged
                ? 'The rubric, against the round before'
                : now.criteria
                  ? 'The rubric'
                  : 'The sampled group'}
            </th>
            <th>Weight</th>
            {columns.map(({ answer, name }) => (
              <th
                key={name}
                className={keyOf(answer) === selected.answer ? 'lit' : undefined}
                {...pointsAt(pointer, { answer: keyOf(answer) })}
              >
                <AnswerTag short answer={answer} />
                <div>
                  <b>{name}</b> {answer.graded.draws > 1 && <span title="Times drawn">×{answer.graded.draws}</span>}
                </div>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {criteria.map((criterion, row) => {
            const { text, weight, origin } = criterion;
            const was = earlier?.find((criterion) => sameCriterion(criterion.text, text))?.weight;
            return (
              <tr key={text}>
                <th
                  className={sameCriterion(text, selected.criterion) ? 'lit' : undefined}
                  {...pointsAt(pointer, { criterion: text })}
                >
                  {text} <Approximate check={criterion} />{' '}
                  {origin && (
                    <span className={`tag ${isPick(origin) ? 'writer' : ''} ${origin === 'learned' ? 'solid' : ''}`}>
                      {ORIGINS[origin][0]}
                    </span>
                  )}{' '}
                  {earlier && was === undefined && <span className="tag">New</span>}
                </th>
                <td className={isPick(origin) ? 'writer-text' : ''}>
                  {was !== undefined && was !== weight && <span className="quiet">{count(was)} → </span>}
                  <b>{count(weight)}</b>
                </td>
                {columns.map(({ answer, name }) => {
                  const { verdict } = answer.graded.verdicts[row];
                  const outcome = verdict === null ? 'unscored' : verdict >= 0.5 ? 'met' : 'unmet';
                  return (
                    <td key={name}>
                      <button
                        type="button"
                        className={`verdict ${outcome} ${weight < 0 ? 'penalty' : ''}`}
                        aria-label={`${text}, answer ${name}: ${outcome}`}
                        aria-pressed={selected.answer === keyOf(answer) && selected.criterion === text}
                        onClick={() => onSelect({ answer: keyOf(answer), criterion: text })}
                        {...pointsAt(pointer, { answer: keyOf(answer), criterion: text })}
                      >
                        <VerdictMark verdict={verdict} />
                      </button>
                    </td>
                  );
                })}
              </tr>
            );
          })}
          {dropped.map(({ text, weight, origin }) => (
            <tr key={text} className="dropped">
              <th>
                <del>{text}</del>{' '}
                <span className="tag">
                  {origin === 'guard'
                    ? 'Guard, not triggered now'
                    : origin === 'learned'
                      ? 'Learned, not in use here'
                      : 'Dropped'}
                </span>
              </th>
              <td>
                <del>{count(weight)}</del>
              </td>
              <td colSpan={columns.length} />
            </tr>
          ))}
        </tbody>
        <tfoot>
          {footerOf(now).map(([label, help, show]) => (
            <tr key={label}>
              <th colSpan={2} title={help}>
                {label} <span className="quiet">{help}</span>
              </th>
              {columns.map(({ answer, name }) => (
                <td key={name}>{show(answer) ?? '–'}</td>
              ))}
            </tr>
          ))}
        </tfoot>
      </table>
    </div>
  );
}

/** What the grid's tags mean. */
export function OriginKey({ now: { criteria = [] } }: { now: Evidence }): ReactNode {
  const shown = (Object.keys(ORIGINS) as Origin[]).filter((origin) => criteria.some((row) => row.origin === origin));
  return (
    shown.length > 0 && (
      <p className="quiet">
        {shown.map((origin) => (
          <span key={origin}>
            <b>{ORIGINS[origin][0]}:</b> {ORIGINS[origin][1]}{' '}
          </span>
        ))}
      </p>
    )
  );
}
