import { byteSize, duration } from './format';

/** What training a pretrained model will take on this device, if every answer runs to its longest. */
export interface LanguageCost {
  bytes: number;
  /** One step of the slowest phase: writing a batch, and learning from it. */
  stepSeconds: number;
  /** Every phase and every measurement. It leaves out the time of a model that judges. */
  runSeconds: number;
}

export function describeLanguageCost({ bytes, stepSeconds, runSeconds }: LanguageCost): string {
  return `about ${byteSize(bytes)} of memory, ${duration(stepSeconds)} a step and ${duration(runSeconds)} in all on this device`;
}
