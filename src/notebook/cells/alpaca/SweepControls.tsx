import type { ReactNode } from 'react';
import { TIE_RULE_NAMES, TIE_RULES, type TieRule } from '../../../methods/alpaca/description.meta';
import type { AlpacaSweep } from '../../../methods/alpaca/sweep';
import { SeedsField } from '../../controls/SeedsField';
import { Segmented } from '../../controls/Segmented';
import type { Output } from '../../open/output';
import { useData } from '../../stores/data';
import { RunButton, Status } from '../lifecycle/Status';
import { hasAlpaca } from './runner';
import { tieRuleOf, type SweepSpec } from './sweeps';

const RULE_LABELS = Object.fromEntries(
  TIE_RULE_NAMES.map((rule) => [rule, TIE_RULES[rule].label + (rule === 'goldFirst' ? ' (published)' : '')]),
) as Record<TieRule, string>;

interface Props {
  output: Output<SweepSpec, AlpacaSweep>;
  action: string;
}

export function SweepControls({ output, action }: Props): ReactNode {
  const { cell } = output;
  useData(hasAlpaca);
  return (
    <>
      <div className="row">
        <RunButton output={output}>{action}</RunButton>
        <span className="grow">
          <SeedsField
            value={cell.state.spec.seeds}
            onEnter={() => output.ready && void output.run()}
            onChange={(seeds) => cell.change({ seeds })}
          />
        </span>
        {output.result && (
          <Segmented
            label="Tie rule"
            value={tieRuleOf(cell)}
            options={RULE_LABELS}
            onChange={(tieRule) => cell.change({ tieRule })}
          />
        )}
      </div>
      <Status output={output} />
    </>
  );
}
