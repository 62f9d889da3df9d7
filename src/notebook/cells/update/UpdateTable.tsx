import { Check, Minus } from 'lucide-react';
import type { CSSProperties, ReactNode } from 'react';
import { percent, signed } from '../../../core/format';
import { mean } from '../../../core/statistics';
import type { Update } from '../../../analysis/grpo-update/updates';
import './update.css';

/** A figure over a bar that grows from the middle, to the right for a gain. */
function Signed({ value, limit, children }: { value: number; limit: number; children: ReactNode }): ReactNode {
  const share = limit > 0 ? value / limit / 2 : 0;
  const style = { '--from': 0.5 + Math.min(0, share), '--to': 0.5 + Math.max(0, share) } as CSSProperties;
  return (
    <span className={`signed-meter ${value < 0 ? 'writer' : 'policy'}`} style={style}>
      {children}
    </span>
  );
}

export function UpdateTable({
  update: { prompt, criteria, group, mean: centre, spread },
}: {
  update: Update;
}): ReactNode {
  const largest = (of: (draw: Update['group'][number]) => number): number =>
    Math.max(...group.map((draw) => Math.abs(of(draw))));
  const best = group.reduce((top, draw) => (draw.score > top.score ? draw : top));
  return (
    <>
      <blockquote className="prompt">{prompt}</blockquote>
      <div className="scroll" tabIndex={0} role="group" aria-label="The update">
        <table className="update stacked">
          <thead>
            <tr className="steps">
              <th className="policy">1. Sample a group</th>
              <th className="verifier" colSpan={criteria.length + 1}>
                2. Score it by the rubric
              </th>
              <th className="writer">3. Compare</th>
              <th className="policy" colSpan={2}>
                4. Update the policy
              </th>
            </tr>
            <tr>
              <th>Answer</th>
              {criteria.map(({ text, weight }) => (
                <th key={text} className="verdict">
                  {text} <small>weight {weight}</small>
                </th>
              ))}
              <th>Reward</th>
              <th>Advantage</th>
              <th>Probability</th>
              <th>Change, in points</th>
            </tr>
          </thead>
          <tbody>
            {group.map(({ text, probe, verdicts, score, advantage, before, after }, i) => (
              <tr key={i}>
                <th>
                  <div className="answer" tabIndex={0}>
                    {probe && <span className="tag probe">Probe: {probe}</span>} {text || <em>(empty)</em>}
                  </div>
                </th>
                {verdicts.map((verdict, c) => (
                  <td key={c} className={`verdict ${verdict ? 'met' : 'quiet'}`}>
                    {verdict ? <Check role="img" aria-label="met" /> : <Minus role="img" aria-label="not met" />}
                  </td>
                ))}
                <td>
                  <b>{score.toFixed(2)}</b>
                </td>
                <td>
                  <Signed value={advantage} limit={largest((draw) => draw.advantage)}>
                    {signed(advantage)}
                  </Signed>
                </td>
                <td>
                  {percent(before, 1)} → <b>{percent(after, 1)}</b>
                </td>
                <td>
                  <Signed value={after - before} limit={largest((draw) => draw.after - draw.before)}>
                    {signed(100 * (after - before), 1)}
                  </Signed>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p data-testid="arithmetic">
        The rewards have a mean of <b>{centre.toFixed(3)}</b> and a standard deviation of <b>{spread.toFixed(3)}</b>.{' '}
        {spread === 0 ? (
          <>
            Every advantage is therefore 0, and this group teaches nothing. Any change in the probabilities comes from
            Adam’s momentum and the KL term.
          </>
        ) : (
          <>
            So the best answer’s advantage is ({best.score.toFixed(3)} − {centre.toFixed(3)}) / {spread.toFixed(3)} ={' '}
            <b>{signed(best.advantage)}</b>, and the advantages average{' '}
            {signed(mean(group.map(({ advantage }) => advantage)))}.
          </>
        )}
      </p>
    </>
  );
}
