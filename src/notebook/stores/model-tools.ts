import { create } from 'zustand';
import type { DataInput } from '../../../workers/pool';
import type { ModelSetup } from '../../core/model-setup';
import { resolveSettings } from '../../core/settings';
import type { LanguageRole } from '../../lab/services';
import type { SampledPool } from '../../lab/sample-answers';
import { JUDGE_SETTINGS, SAMPLE_SETTINGS, type JudgeReport } from '../../methods/model-tools';
import { currentLab, type Lab } from './compute';
import { currentSetup, refreshUsage } from './models';
import { dataInUse } from './pool-data';
import { runTask, type Task } from './task';
import type { CallOptions } from '../../../workers/connection';

export const TOOL_SETTINGS = { ...JUDGE_SETTINGS, ...SAMPLE_SETTINGS };

interface ToolsState {
  settings: ReturnType<typeof resolveSettings<typeof TOOL_SETTINGS>>;
  task: Task;
  report?: JudgeReport & { data: string };
  sampled?: SampledPool;
}

export const useModelTools = create<ToolsState>(() => ({ settings: resolveSettings(TOOL_SETTINGS), task: {} }));

type Input = { data: DataInput; models: ModelSetup; role: LanguageRole } & ToolsState['settings'];

function run(
  role: LanguageRole,
  tool: (lab: Lab, input: Input, options: CallOptions) => Promise<Partial<ToolsState>>,
): Promise<void> {
  return runTask(
    (task) => useModelTools.setState({ task }),
    async (options) => {
      const { lab } = await currentLab();
      const input = { data: dataInUse().input, models: currentSetup(), role, ...useModelTools.getState().settings };
      useModelTools.setState(await tool(lab, input, options).finally(() => refreshUsage(lab)));
    },
  );
}

export function runJudgeReport(role: LanguageRole): Promise<void> {
  return run(role, async (lab, input, options) => {
    const data = dataInUse().summary.title;
    return { report: { ...(await lab.call('judgeReport', input, options)), data } };
  });
}

export function runSampling(role: LanguageRole): Promise<void> {
  return run(role, async (lab, input, options) => ({ sampled: await lab.call('samplePool', input, options) }));
}
