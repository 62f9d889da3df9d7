import { pick } from 'es-toolkit';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { count, counted } from '../../../core/format';
import { STYLE_SETTINGS } from '../../../core/judge-style';
import { REQUEST_SETTINGS } from '../../../core/model-setup';
import { Notice } from '../../controls/Notice';
import { SettingsPanel } from '../../controls/SettingsPanel';
import { ActivityBar } from '../../controls/ActivityBar';
import { SettingField } from '../../controls/SettingField';
import { useModelChoices, useModels } from '../../stores/models';
import { addJudge, changeServer, judgesIn, testServer } from '../../stores/server';
import { JudgePanel } from './JudgePanel';
import { JudgeRow } from './JudgeRow';

export function ServerUsageLine(): ReactNode {
  const usage = useModels((state) => state.usage);
  const { maxCalls, maxTokens } = useModelChoices((choices) => choices.server);
  return (
    usage && (
      <p className="quiet" data-testid="usage">
        The server has taken {count(usage.calls)} of {counted(maxCalls, 'call')} and {count(usage.tokens)} of{' '}
        {counted(maxTokens, 'token')}. {usage.notes.join(' ')}
      </p>
    )
  );
}

export function ServerPanel(): ReactNode {
  const server = useModelChoices((choices) => choices.server);
  const judges = judgesIn(server);
  const test = useModels((state) => state.test);

  return (
    <section className="stack panel" aria-label="Model server">
      <div>
        <h3>Model server</h3>
        <p className="quiet">
          Choose a provider, or give the address of any OpenAI-compatible API. It is sent your prompts and answers. A
          key stays in memory, and goes only to the address that it was typed for.
        </p>
      </div>
      <div className="stack">
        {judges.map((judge, place) => (
          <JudgeRow key={place} place={place} {...judge} />
        ))}
      </div>
      <div className="row">
        <button type="button" disabled={test.cancel !== undefined} onClick={() => void testServer()}>
          Test the connection
        </button>
        <button type="button" onClick={addJudge}>
          <Plus /> {judges.length > 1 ? 'Add a judge' : 'Add a judge, for a vote'}
        </button>
        {judges.length > 1 && (
          <SettingField
            compact
            setting={STYLE_SETTINGS.vote}
            value={server.vote}
            onChange={(vote) => changeServer({ vote: vote as typeof server.vote })}
          />
        )}
      </div>
      <ActivityBar activity={test} describe={() => 'Asking…'} />
      <Notice>
        {test.found?.map((line) => (
          <p key={line}>{line}</p>
        ))}
      </Notice>
      <ServerUsageLine />
      <div>
        <JudgePanel />
        <SettingsPanel
          title="Budget and requests"
          schema={REQUEST_SETTINGS}
          values={pick(server, Object.keys(REQUEST_SETTINGS) as (keyof typeof REQUEST_SETTINGS)[])}
          onChange={changeServer}
          note="A paused run goes on from where it stopped."
        />
      </div>
    </section>
  );
}
