import { alpacaHandlers } from './alpaca';
import { checkHandlers } from './checks';
import { start } from './compute';
import { expose } from './expose';
import { languageHandlers } from './language';
import { modelHandlers } from './models';
import { poolHandlers } from './pool';
import { replayHandlers } from './replay';

const handlers = {
  start,
  ...alpacaHandlers,
  ...checkHandlers,
  ...poolHandlers,
  ...modelHandlers,
  ...languageHandlers,
  ...replayHandlers,
};

export type LabHandlers = typeof handlers;
expose(handlers);
