import type { ReactNode } from 'react';
import type { AgreementReport } from '../../../analysis/agreement/report.meta';
import { describePeople } from '../../../analysis/agreement/text.meta';
import { count } from '../../../core/format';
import { TextField } from '../../controls/TextField';
import { DEFAULT_USER_NAME, type AgreementCell } from './measuring';

/** The log's judges. A log does not say which are people, so the guess is shown and can be put right. */
export function People({ cell, report }: { cell: AgreementCell; report: AgreementReport }): ReactNode {
  const { people, ownName = DEFAULT_USER_NAME } = cell.state.spec;
  return (
    <details className="drawer advanced">
      <summary>Judges and people</summary>
      <div className="stack roster">
        <p className="quiet">{describePeople(report)}</p>
        <table>
          <thead>
            <tr>
              {['Judge', 'Verdicts', 'Failed', 'Is a person'].map((heading) => (
                <th key={heading}>{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {report.roster.map(({ name, verdicts, failed, person }) => (
              <tr key={name}>
                <th scope="row">{name}</th>
                <td>{count(verdicts)}</td>
                <td>{count(failed)}</td>
                <td>
                  <input
                    type="checkbox"
                    role="switch"
                    aria-label={`${name} is a person`}
                    checked={name === report.ownName || (new Map(Object.entries(people ?? {})).get(name) ?? person)}
                    disabled={name === report.ownName}
                    onChange={({ target }) => cell.change({ people: { ...people, [name]: target.checked } })}
                  />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
        <TextField
          label="Your name as a judge"
          value={ownName}
          onChange={(name) => cell.change({ ownName: name || undefined })}
        />
      </div>
    </details>
  );
}
