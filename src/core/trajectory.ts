/** One action of an agent, and what came of it. Text that a log does not have is empty. */
export interface Step {
  id: number;
  thought: string;
  /** A tool's name. */
  action: string;
  /** Its arguments, as text or as JSON. */
  input: string;
  observation: string;
}

/** All that a judge may see of an episode. */
export interface Trajectory {
  id: string;
  taskId: string;
  task: string;
  /** The agent's standing instructions. */
  context: string;
  domain: string;
  /** The tools that the task is expected to need. */
  tools: string[];
  steps: Step[];
}
