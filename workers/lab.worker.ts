import type { Job } from '../src/core/job';
import type { Judging } from '../src/core/model-setup';
import { agreementHandlers } from './agreement';
import { alpacaHandlers } from './alpaca';
import { auditHandlers } from './audit';
import { benchmarkHandlers } from './benchmark';
import { checkHandlers, countCalls } from './checks';
import { fasterFor, start } from './compute';
import { expose } from './expose';
import { languageHandlers } from './language';
import { modelHandlers } from './models';
import { monitorHandlers } from './monitor';
import { poolHandlers } from './pool';
import type { Handlers } from './protocol';
import { replayHandlers } from './replay';
import { updateHandlers } from './update';

const computing = {
  ...agreementHandlers,
  ...alpacaHandlers,
  ...poolHandlers,
  ...modelHandlers,
  ...languageHandlers,
  ...replayHandlers,
  ...checkHandlers,
  ...monitorHandlers,
  ...auditHandlers,
  ...updateHandlers,
  ...benchmarkHandlers,
};

const handlers = {
  ...computing,
  start,
  fasterFor,
  countCalls: ({ name, input, judging }: { name: string; input: object; judging?: Judging }, job: Job) =>
    countCalls((computing as Handlers)[name], input, job, judging),
};

export type LabHandlers = typeof handlers;
expose(handlers);
