import { alpacaHandlers } from './alpaca';
import { start } from './compute';
import { expose } from './expose';
import { languageHandlers } from './language';
import { modelHandlers } from './models';
import { poolHandlers } from './pool';
import { replayHandlers } from './replay';

const handlers = {
  start,
  ...alpacaHandlers,
  ...poolHandlers,
  ...modelHandlers,
  ...languageHandlers,
  ...replayHandlers,
};

export type LabHandlers = typeof handlers;
expose(handlers);
