// The entry of a worker thread that reads a share of the data, and trains seeds, one at a time.
import { once } from 'es-toolkit';
import { parentPort, type MessagePort } from 'node:worker_threads';
import { expose, type Port } from '../../workers/expose';
import type { Job } from '../core/job';
import type { RunSpec } from '../engine/plan';
import type { Study } from '../engine/run-seeds';
import { readRows } from '../environments/answer-pool/readings';

/** `blocks` are those of the study's data. */
interface Assignment {
  study: Study;
  blocks?: Int32Array[];
}

let assigned: Assignment;

// A thread that only reads needs no tensor code.
const load = once(() =>
  Promise.all([
    import('./compute-host').then(({ startNodeBackend }) => startNodeBackend('cpu')),
    import('../engine/plan'),
    import('../engine/run-seeds'),
    import('../models/services'),
  ]),
);

const handlers = {
  readRows,
  assign: async (assignment: Assignment) => void (assigned = assignment),
  async runSeed(spec: RunSpec, job: Job) {
    const [backend, { planOf }, { runSeed }, { NO_SERVICES }] = await load();
    const { study, blocks } = assigned;
    const readings = blocks && { stored: async () => blocks, read: async () => blocks };
    return runSeed({ backend, services: NO_SERVICES, readings }, study, planOf(spec), job);
  },
};

export type SeedHandlers = typeof handlers;
expose(handlers, parentPort as MessagePort & Port);
