import { alpacaHandlers } from './alpaca';
import { start } from './compute';
import { expose } from './expose';

const handlers = { start, ...alpacaHandlers };

export type LabHandlers = typeof handlers;
expose(handlers);
