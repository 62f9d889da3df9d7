import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { byteSize } from '../../../core/format';
import { PRECISIONS, type ModelRole, type Precision } from '../../../core/model-setup';
import { sum } from '../../../core/statistics';
import { FilePicker } from '../../controls/DropZone';
import { Notice } from '../../controls/Notice';
import { ActivityBar } from '../../controls/ActivityBar';
import { TextField } from '../../controls/TextField';
import {
  checkSize,
  chooseModel,
  downloadOffer,
  openFolder,
  removeModel,
  useModelChoices,
  useModels,
} from '../../stores/models';

export function LocalModelPanel({ role, title, about }: { role: ModelRole; title: string; about: string }): ReactNode {
  const { name, precision } = useModelChoices((choices) => choices[role]);
  const { model, offer, device, activity, fromFolder } = useModels((state) => state[role]);

  return (
    <section className="stack" aria-label={title}>
      <div>
        <h3>{title}</h3>
        <p className="quiet">{about}</p>
      </div>
      <div className="row ends">
        <TextField
          label="Model id on Hugging Face"
          value={name}
          onChange={(next) => chooseModel(role, { name: next })}
        />
        {precision !== 'safetensors' && (
          <select
            aria-label="Precision"
            value={precision}
            onChange={(event) => chooseModel(role, { precision: event.target.value as Precision })}
          >
            {Object.keys(PRECISIONS).map((option) => (
              <option key={option}>{option}</option>
            ))}
          </select>
        )}
      </div>
      {activity?.cancel ? null : model ? (
        <div className="row">
          <span className="quiet grow">
            <b>{activity?.error ? 'Stored' : 'Ready'}:</b> {model.name},{' '}
            {byteSize(sum(Object.values(model.files).map(({ size }) => size)))}
            {device && `, on ${device}`}.
          </span>
          <button type="button" onClick={() => void removeModel(role)}>
            {fromFolder ? 'Close the folder' : 'Remove'}
          </button>
        </div>
      ) : (
        <div className="row">
          {offer ? (
            <button type="button" className="primary" onClick={() => void downloadOffer(role, offer.plan)}>
              <Download />
              Download {byteSize(offer.bytes)}
            </button>
          ) : (
            <button type="button" onClick={() => void checkSize(role)}>
              Check its size
            </button>
          )}
          <FilePicker folder label="Use a local folder" onFiles={(files) => void openFolder(role, files)} />
        </div>
      )}
      <Notice>{model?.warning}</Notice>
      <ActivityBar
        activity={activity}
        describe={({ done, total }) => (model ? 'Loading…' : `${byteSize(done)} of ${byteSize(total)}`)}
      />
    </section>
  );
}

export function BaseModelPanel(): ReactNode {
  return (
    <LocalModelPanel
      role="base"
      title="Language model to train"
      about="This model is trained with LoRA to write answers or rubrics, when a run’s policy or writer is set to llm. It can be any Llama, Mistral, Qwen2 or Qwen3 chat model that fits in memory."
    />
  );
}
