import { alpacaHandlers } from './alpaca';
import { start } from './compute';
import { expose } from './expose';
import { poolHandlers } from './pool';

const handlers = { start, ...alpacaHandlers, ...poolHandlers };

export type LabHandlers = typeof handlers;
expose(handlers);
