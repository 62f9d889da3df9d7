import { alpacaHandlers } from './alpaca';
import { benchmarkHandlers } from './benchmark';
import { checkHandlers } from './checks';
import { start } from './compute';
import { expose } from './expose';
import { languageHandlers } from './language';
import { modelHandlers } from './models';
import { poolHandlers } from './pool';
import { replayHandlers } from './replay';
import { updateHandlers } from './update';

const handlers = {
  start,
  ...alpacaHandlers,
  ...poolHandlers,
  ...modelHandlers,
  ...languageHandlers,
  ...replayHandlers,
  ...checkHandlers,
  ...updateHandlers,
  ...benchmarkHandlers,
};

export type LabHandlers = typeof handlers;
expose(handlers);
