import { alpacaHandlers } from './alpaca';
import { start } from './compute';
import { expose } from './expose';
import { modelHandlers } from './models';
import { poolHandlers } from './pool';

const handlers = { start, ...alpacaHandlers, ...poolHandlers, ...modelHandlers };

export type LabHandlers = typeof handlers;
expose(handlers);
