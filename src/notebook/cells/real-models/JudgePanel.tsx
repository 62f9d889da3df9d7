import { useState, type ReactNode } from 'react';
import { judgePromptProblem, STYLE_SETTINGS } from '../../../core/judge-style';
import { previewMessages, STARTING_PROMPT } from '../../../models/llm/judge-prompt.meta';
import { SettingField } from '../../controls/SettingField';
import { useModelChoices, useSetup } from '../../stores/models';
import { changeServer } from '../../stores/server';

const STYLE_KEYS = ['criteriaPerCall', 'judgeScale', 'reasonFirst'] as const;

/** The judge's prompt beside what it becomes. A prompt takes effect on leaving the field, and only if it can be used. */
export function JudgePanel(): ReactNode {
  const style = useModelChoices((choices) => choices.server);
  const { llm, server } = useSetup();
  const [draft, setDraft] = useState<string>();
  const text = draft ?? style.judgePrompt ?? STARTING_PROMPT;
  const problem = judgePromptProblem(text);
  const judgePrompt = problem ? style.judgePrompt : (text.trim() !== STARTING_PROMPT && text.trim()) || undefined;
  const use = (next?: string): void => (setDraft(undefined), changeServer({ judgePrompt: next }));
  const changed =
    STYLE_KEYS.filter((key) => style[key] !== STYLE_SETTINGS[key].default).length + Number(!!style.judgePrompt);

  return (
    <details className="drawer advanced judge-style">
      <summary>
        How the judge is asked
        {changed > 0 && <span className="tag">{changed} changed</span>}
      </summary>
      <div className="halves">
        <div className="stack">
          <label className="text-field">
            <span>Judge prompt</span>
            <textarea
              aria-label="Judge prompt"
              rows={9}
              spellCheck={false}
              value={text}
              aria-invalid={problem !== undefined}
              onChange={(event) => setDraft(event.target.value)}
              onBlur={() => problem ?? use(judgePrompt)}
            />
          </label>
          {problem ? (
            <p className="invalid" role="alert">
              {problem} Until you correct it, the previous prompt is used.
            </p>
          ) : (
            <p className="quiet">
              <code>{'{prompt}'}</code>, <code>{'{answer}'}</code> and <code>{'{criterion}'}</code> are filled in as
              quoted text. The format of the reply is specified for you. A change makes earlier results stale.
            </p>
          )}
          {text !== STARTING_PROMPT && (
            <button type="button" onClick={() => use()}>
              Restore the default prompt
            </button>
          )}
        </div>
        <figure className="judge-preview" data-testid="judge-preview">
          <figcaption>What the judge is sent, on an example</figcaption>
          <dl tabIndex={0}>
            {previewMessages({ ...style, judgePrompt }, llm && !server ? 'llm' : 'server').map(({ role, content }) => (
              <div key={role}>
                <dt>{role}</dt>
                <dd>{content}</dd>
              </div>
            ))}
          </dl>
        </figure>
      </div>
      <fieldset className="fields">
        <legend>For a judge on a server</legend>
        {STYLE_KEYS.map((key) => (
          <SettingField
            key={key}
            setting={STYLE_SETTINGS[key]}
            value={style[key]}
            onChange={(value) => changeServer({ [key]: value })}
          />
        ))}
      </fieldset>
    </details>
  );
}
