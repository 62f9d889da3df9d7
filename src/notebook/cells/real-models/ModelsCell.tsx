import { useState, type ReactNode } from 'react';
import { messageOf } from '../../../core/refusal';
import { Notice } from '../../controls/Notice';
import { dataWorker } from '../../stores/data';
import { useModels } from '../../stores/models';
import { CellFrame } from '../CellFrame';
import { BaseModelPanel, LocalModelPanel } from './LocalModelPanel';
import { ServerPanel } from './ServerPanel';

export function ModelsCell(): ReactNode {
  const storeProblem = useModels((state) => state.storeProblem);
  const [cleared, setCleared] = useState<string>();
  const clear = (): void =>
    void dataWorker()
      .call('clearResults', undefined)
      .then(() => 'The cache is empty.', messageOf)
      .then(setCleared);
  return (
    <CellFrame kind="Models" title="Real models, if you want them">
      <div className="halves">
        <LocalModelPanel
          role="encoder"
          title="Sentence encoder"
          about="This model embeds sentences. It gives the policy and the writer more features, judges “Makes the point that…”, and draws a map of the criteria."
        />
        <LocalModelPanel
          role="llm"
          title="Language model in this browser"
          about="This model judges criteria that no rule can, and can propose new ones. It works best on a GPU: on a CPU, one verdict takes seconds."
        />
      </div>
      <div className="halves panel">
        <BaseModelPanel />
        <LocalModelPanel
          role="reader"
          title="Reader"
          about="Proposes and scores answers for a search agent whose reader is set to pretrained. Any BERT or DistilBERT model for extractive question answering."
        />
      </div>
      <ServerPanel />
      <Notice kind="error">{storeProblem}</Notice>
      <div className="row panel">
        <span className="quiet grow">
          Verdicts, replies and embeddings are cached in this browser, so that nothing is asked twice. {cleared}
        </span>
        <button type="button" onClick={clear}>
          Clear the cache
        </button>
      </div>
    </CellFrame>
  );
}
