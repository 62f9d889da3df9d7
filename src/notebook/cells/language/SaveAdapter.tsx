import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { Notice } from '../../controls/Notice';
import { saveFile } from '../../controls/SaveFile';
import { useTask } from '../../controls/useTask';
import type { LaneProps } from '../run/view';

export function SaveAdapter({ runner, lane, cursor }: LaneProps): ReactNode {
  const [task, start] = useTask();
  const save = async (): Promise<void> => {
    const { lab, input } = await runner.reach(lane, cursor);
    const { base: model } = input.models;
    if (!model) throw new Error('Set up the model that this run began with.');
    const zip = await lab.call('adapterZip', {
      model,
      spec: input.spec,
      checkpoint: await runner.checkpoint(lane, cursor),
    });
    saveFile(new File([zip], `${lane.spec.method}-round-${cursor}-adapter.zip`, { type: 'application/zip' }));
  };
  return (
    <>
      <div className="row">
        <button type="button" disabled={Boolean(task.cancel)} onClick={() => start(save)}>
          <Download />
          Save the adapter of round {cursor}
        </button>
        <span className="quiet">
          In PEFT’s format, for <code>PeftModel.from_pretrained</code>.
        </span>
      </div>
      <Notice kind="error">{task.error}</Notice>
    </>
  );
}
