import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { count, percent, signed } from '../../../core/format';
import { ARMS, isPublishedSetup, PUBLISHED, TIE_RULE_NAMES, TIE_RULES } from '../../../methods/alpaca/description.meta';
import { Notice } from '../../controls/Notice';
import { Computed, Quoted } from '../../controls/Provenance';
import type { Cell, Origin } from '../../open/cell';
import { useNearest } from '../../open/useNearest';
import { CellFrame } from '../CellFrame';
import { alpacaOrigin } from './origin';
import { isAlpacaRun, playbackOf, runIn, specOf, type AlpacaCell } from './runner';

export function origin(cell: Cell): Partial<Origin> {
  const source = cell.notebook.nearest<AlpacaCell['state']['spec']>(cell.id, isAlpacaRun);
  return alpacaOrigin(undefined, source && [specOf(source)]);
}

export function View({ cell }: { cell: Cell }): ReactNode {
  const source = useNearest<AlpacaCell['state']['spec']>(cell, isAlpacaRun);
  return source ? (
    <Result source={source} />
  ) : (
    <Notice>This table reads an Alpaca run, and the notebook has none.</Notice>
  );
}

function Result({ source }: { source: AlpacaCell }): ReactNode {
  const spec = specOf(source);
  const { figures: rounds = [], backend } = runIn(source) ?? {};
  const { cursor, seek } = useStore(playbackOf(source));
  const { testExamples, rounds: total } = spec.settings;
  const round = rounds.at(cursor);
  const comparable = spec.seed === PUBLISHED.seed && isPublishedSetup(spec.settings);

  return (
    <CellFrame kind="Result" title="One run, three ways to count a tie" status={<Computed backend={backend} />}>
      {round && cursor < total && (
        <div className="row">
          <span className="quiet">
            These are the counts at round {cursor} of {total}.
          </span>
          <button type="button" onClick={() => seek(total)}>
            Go to the last round
          </button>
        </div>
      )}
      <div className="scroll" tabIndex={0} role="group" aria-label="Results">
        <table className="result stacked">
          <thead>
            <tr>
              <th>Tie rule</th>
              <th>Static rubric</th>
              <th>Dynamic rubric</th>
              <th>Gain, in points</th>
            </tr>
          </thead>
          <tbody>
            <tr className="quoted">
              <th>
                As published <Quoted />
                <small>
                  {PUBLISHED.source}, seed {PUBLISHED.seed}
                </small>
              </th>
              {ARMS.map((variant) => (
                <td key={variant}>
                  <b>{percent(PUBLISHED[variant])}</b>
                </td>
              ))}
              <td>
                <b>{signed(100 * (PUBLISHED.dynamic - PUBLISHED.static))}</b>
              </td>
            </tr>
            {TIE_RULE_NAMES.map((rule) => (
              <tr key={rule} data-testid={rule}>
                <th>
                  {TIE_RULES[rule].label}
                  <small>{TIE_RULES[rule].help}</small>
                </th>
                {ARMS.map((variant) => (
                  <td key={variant}>
                    <b>{round ? percent(round[variant][rule] / testExamples) : '–'}</b>
                    <small>{round && `${count(round[variant][rule])}/${testExamples}`}</small>
                  </td>
                ))}
                <td>
                  <b>{round ? signed((100 * (round.dynamic[rule] - round.static[rule])) / testExamples) : '–'}</b>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {round && (
        <p>
          Ties make up {round.static.ties} of the static variant’s {round.static.goldFirst} “correct” examples under the
          published rule, and {round.dynamic.ties} of the dynamic variant’s {round.dynamic.goldFirst}.
        </p>
      )}
      {!comparable && (
        <Notice>The seed or the settings differ from the published ones, so the quoted row is not comparable.</Notice>
      )}
    </CellFrame>
  );
}
