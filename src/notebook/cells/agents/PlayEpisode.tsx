import { Flag, RotateCcw, Search, Undo2 } from 'lucide-react';
import { useCallback, type ReactNode } from 'react';
import { createStore, useStore } from 'zustand';
import { perObject } from '../../../core/memo';
import { Notice } from '../../controls/Notice';
import { useLatest } from '../../controls/useLatest';
import type { VariantProps } from '../run/view';
import { Timeline, type Scale } from './Timeline';

/** A game belongs to its Run cell, so that it outlasts a look at another tab. `text` is what has been typed and not sent. */
const gameOf = perObject(() => createStore(() => ({ question: 0, actions: [] as string[], text: '' })));

/** The person takes the agent's place, and the round's rubric scores their steps. */
export function PlayEpisode({ runner, variant, cursor, scale }: VariantProps & { scale: Scale }): ReactNode {
  const { question, actions, text } = useStore(gameOf(runner));
  const setGame = gameOf(runner).setState;
  const { value, error } = useLatest(
    useCallback(async () => {
      const { lab, input } = await runner.reach(variant, cursor);
      const checkpoint = await runner.checkpoint(variant, cursor);
      return { actions, episode: await lab.call('playEpisode', { ...input, checkpoint, question, actions }) };
    }, [runner, variant, cursor, question, actions]),
  );
  const episode = value?.episode;
  const waiting = value?.actions !== actions;
  const act = (name: string, argument: string): void => {
    if (waiting || !argument.trim()) return;
    setGame({ actions: [...actions, `${name}[${argument}]`], text: '' });
  };
  const hints = (name: string, options: string[]): ReactNode =>
    options.map((option) => (
      <button
        key={`${name} ${option}`}
        type="button"
        className="hint-action"
        disabled={waiting}
        onClick={() => act(name, option)}
      >
        <b>{name}</b> {option}
      </button>
    ));

  return (
    <>
      <div className="row">
        <button
          type="button"
          disabled={actions.length === 0}
          onClick={() => setGame({ actions: actions.slice(0, -1) })}
        >
          <Undo2 />
          Take back a step
        </button>
        <button type="button" onClick={() => setGame({ question: question + 1, actions: [] })}>
          <RotateCcw />
          Another question
        </button>
      </div>
      <Notice kind="error">{error}</Notice>
      {!episode && !error && <div className="loading" role="status" aria-label="Loading a question" />}
      {episode && (
        <Timeline episode={episode} scale={scale}>
          {!episode.result && (
            <form
              className="stack your-turn"
              onSubmit={(event) => {
                event.preventDefault();
                act(episode.searchesLeft > 0 ? 'Search' : 'Finish', text);
              }}
            >
              <p className="quiet" role="status">
                {episode.searchesLeft > 0
                  ? `A search returns one paragraph. Searches left: ${episode.searchesLeft}.`
                  : 'No search is left, so give your answer.'}
              </p>
              <div className="row">
                <input
                  className="grow"
                  aria-label="Your query or answer"
                  placeholder="Your query or answer"
                  maxLength={500}
                  value={text}
                  onChange={(event) => setGame({ text: event.target.value })}
                />
                <button
                  type="button"
                  className="primary"
                  disabled={waiting || !text.trim() || episode.searchesLeft === 0}
                  onClick={() => act('Search', text)}
                >
                  <Search />
                  Search
                </button>
                <button type="button" disabled={waiting || !text.trim()} onClick={() => act('Finish', text)}>
                  <Flag />
                  Answer
                </button>
              </div>
              <details>
                <summary>What would the agent do?</summary>
                <div className="row">
                  {hints('Search', episode.queries)}
                  {hints('Finish', episode.answers)}
                </div>
              </details>
            </form>
          )}
        </Timeline>
      )}
    </>
  );
}
