import { partition } from 'es-toolkit';
import { ChevronDown, X } from 'lucide-react';
import { memo, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { messageOf } from '../../../core/refusal';
import { METHODS } from '../../../methods/list.meta';
import { NO_EDITS } from '../../../rubric/criteria/edits';
import type { ImportedRubric } from '../../../rubric/formats/finish';
import { FilePicker } from '../../controls/DropZone';
import { IconButton } from '../../controls/IconButton';
import { MethodSelect } from '../../controls/MethodSelect';
import { Notice } from '../../controls/Notice';
import { RubricReading } from '../../controls/RubricReading';
import { readRubric } from '../../stores/data';
import { inheritedEdits } from './fork-plan';
import { Reading, SeedTag } from './Reading';
import type { Charted } from './RunCharts';
import type { Runner } from './runner';
import type { VariantSpec } from './spec';
import type { Variant } from './variants';

interface Props {
  runner: Runner;
  variant: Variant & Charted;
  index: number;
  cursor: number;
}

export const VariantHeader = memo(function VariantHeader({ runner, variant, index, cursor }: Props): ReactNode {
  const { cell } = runner;
  const variants = useStore(cell.store, ({ spec }) => spec.variants);
  const [fileError, setFileError] = useState<string>();
  const { method, settings, edits = NO_EDITS, fork } = variant.written;
  const inherited = inheritedEdits(edits, fork?.changes ?? []);
  const tagged = Object.entries(settings).filter(
    ([key, value]) =>
      !fork || (!fork.changes.includes(`${key} = ${value}`) && value !== METHODS[method].settings[key].default),
  );
  // Those that tell it from another run of its method are spelt out, unless their names do that.
  const twins = variants.some(({ name }) => name) ? [] : variants.filter((other) => other.method === method);
  const [telling, others] = partition(tagged, ([key, value]) => twins.some((twin) => twin.settings[key] !== value)).map(
    (some) => some.map(([key, value]) => `${METHODS[method].settings[key].label}: ${value}`),
  );
  const [reading, setReading] = useState<ImportedRubric>();
  const change = (written: VariantSpec): void => {
    setFileError(undefined);
    setReading(undefined);
    cell.change({ variants: variants.with(index, written) });
  };
  const loadRubric = ([file]: File[]): void =>
    void readRubric(file).then(
      (read) => (setFileError(undefined), setReading(read)),
      (error: unknown) => (setFileError(messageOf(error)), setReading(undefined)),
    );

  return (
    <header className="run-header">
      <div className="row">
        <span className="method">
          <h3>{variant.title}</h3>
          {!fork && (
            <span className="advanced">
              <ChevronDown />
              <MethodSelect label="Method" value={method} onChange={(next) => change({ method: next, settings: {} })} />
            </span>
          )}
        </span>
        {telling.map((setting) => (
          <span key={setting} className="tag">
            {setting}
          </span>
        ))}
        {others.length > 0 && (
          <span className="tag" title={others.join('\n')}>
            {others.length > 1 ? `${others.length} settings changed` : others[0]}
          </span>
        )}
        <span className="row grow">
          <SeedTag run={variant} cursor={cursor} />
        </span>
        {!fork && METHODS[method].ownsRubric && (
          <span className="advanced">
            <FilePicker label="Load a rubric" onFiles={loadRubric} />
          </span>
        )}
        {variants.length > 1 && (
          <span className={fork ? '' : 'advanced'}>
            <IconButton
              label={`Remove ${variant.title}`}
              onClick={() => cell.change({ variants: variants.toSpliced(index, 1) })}
            >
              <X />
            </IconButton>
          </span>
        )}
      </div>
      {fork && (
        <p className="quiet">
          {fork.changes.join('; ')}. {inherited.length > 0 && `Still in force: ${inherited.join('; ')}.`}
        </p>
      )}
      <Notice kind="error">{fileError}</Notice>
      {reading && (
        <RubricReading
          reading={reading}
          actions={(confirmed) => (
            <>
              <button
                type="button"
                className="primary"
                onClick={() => change({ ...variants[index], rubric: confirmed })}
              >
                Use this rubric
              </button>
              <button type="button" onClick={() => setReading(undefined)}>
                Cancel
              </button>
            </>
          )}
        />
      )}
      {variant.error ? (
        <Notice kind="error">
          {variant.error}{' '}
          <button type="button" onClick={() => runner.retry()}>
            Go on
          </button>
        </Notice>
      ) : (
        <Reading run={variant} cursor={cursor} />
      )}
    </header>
  );
});
