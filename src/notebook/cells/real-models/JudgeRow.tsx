import { X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { cleanAddress, isAzure } from '../../../core/server-address';
import { PRESETS } from '../../../core/server-presets';
import { IconButton } from '../../controls/IconButton';
import { TextField } from '../../controls/TextField';
import { keySlot, useModelChoices, useModels } from '../../stores/models';
import { changeJudge, judgesIn, removeJudge, setKey } from '../../stores/server';

const GROUPS = { 'On this computer': false, Hosted: true };

function presetNameAt(address: string): string {
  const name = Object.keys(PRESETS).find((known) => PRESETS[known].address === address);
  return name ?? (isAzure(new URL(address)) ? 'azure' : '');
}

/** One judge's provider, address, model and key. The first has place 0. */
export function JudgeRow({ place, address, model }: { place: number; address: string; model: string }): ReactNode {
  const keys = useModels((state) => state.keys);
  const offered = useModels((state) => state.offered[address]);
  const [chosen, setChosen] = useState('');
  const [typedBefore, setTypedBefore] = useState('');
  const name = address ? presetNameAt(address) : chosen;
  const preset = name ? PRESETS[name] : undefined;
  const key = keys[keySlot(address, place)] ?? '';
  const advice = preset?.forPages?.(location);
  // Another judge's key was not meant for this one.
  const isShared = useModelChoices(({ server }) => judgesIn(server).some((judge) => judge.address === typedBefore));

  function choose(next: string): void {
    const { address: presetAddress = '', model: first = '' } = next ? PRESETS[next] : {};
    // A preset with an address is known by it.
    setChosen(presetAddress ? '' : next);
    setTypedBefore('');
    changeJudge(place, { address: presetAddress, model: first });
  }

  return (
    <div className="judge-row" role="group" aria-label={`Judge ${place + 1}`}>
      <label className="text-field">
        <span>Provider</span>
        <select aria-label="Provider" value={name} onChange={(event) => choose(event.target.value)}>
          <option value="">{address ? 'Another server' : 'Choose…'}</option>
          {Object.entries(GROUPS).map(([label, hosted]) => (
            <optgroup key={label} label={label}>
              {Object.entries(PRESETS)
                .filter(([, { keyVariable }]) => Boolean(keyVariable) === hosted)
                .map(([value, { title }]) => (
                  <option key={value} value={value}>
                    {title}
                  </option>
                ))}
            </optgroup>
          ))}
        </select>
      </label>
      <TextField
        label="Address"
        placeholder={preset?.example ?? 'Or type one: https://…/v1'}
        value={address}
        problemOf={(typed) => (typed && !cleanAddress(typed) ? 'Start it with http:// or https://.' : undefined)}
        onChange={(typed) => (setTypedBefore(address), changeJudge(place, { address: typed }))}
      />
      <TextField
        label="Model"
        placeholder={name === 'azure' ? 'The deployment’s name' : address && 'The connection test lists them'}
        value={model}
        suggestions={offered}
        onChange={(typed) => changeJudge(place, { model: typed })}
      />
      <TextField
        secret
        label={preset?.keyVariable ? 'Key' : 'Key, if it needs one'}
        value={key}
        onChange={(typed) => setKey(place, typed)}
      />
      {place > 0 && (
        <IconButton label={`Remove judge ${place + 1}`} onClick={() => removeJudge(place)}>
          <X />
        </IconButton>
      )}
      {advice && <p className="quiet">{advice}</p>}
      {address && !key && keys[typedBefore] && !isShared && (
        <p className="quiet">
          Your key stays with {typedBefore}.{' '}
          <button type="button" onClick={() => setKey(place, keys[typedBefore])}>
            Use it here too
          </button>
        </p>
      )}
    </div>
  );
}
