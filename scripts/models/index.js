// Real models for the tests. Each function fetches or builds only what the cache lacks.
export { ENCODER, ensureEncoder } from './encoder.js';
export { ensureLanguageModel } from './language-model.js';
export { startLlamaServer } from './llama-server.js';
export { askPython, ensureTrainers } from './python.js';
export { ensureReader, READER } from './reader.js';
export { ensureWeights, LANGUAGE_MODEL } from './weights.js';
