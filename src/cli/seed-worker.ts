// The entry of a worker thread that trains seeds, one at a time, on the study that it was started with.
import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import { expose, type Port } from '../../workers/expose';
import type { Job } from '../core/job';
import { planOf, type RunSpec } from '../engine/plan';
import { runSeed, type Study } from '../engine/run-seeds';
import { NO_SERVICES } from '../models/services';
import { startNodeBackend } from './compute-host';

const backend = startNodeBackend('cpu');
const handlers = {
  runSeed: async (spec: RunSpec, job: Job) =>
    runSeed({ backend: await backend, services: NO_SERVICES }, workerData as Study, planOf(spec), job),
};

export type SeedHandlers = typeof handlers;
expose(handlers, parentPort as MessagePort & Port);
