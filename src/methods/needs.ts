import type { SettingValues } from '../core/settings';

/** The real models that a run's settings call for. */
export function modelsNeeded({ verifier, proposer, encoder, retriever }: SettingValues): {
  encoder: boolean;
  llm: boolean;
  server: boolean;
} {
  const uses = (role: string): boolean => verifier === role || proposer === role;
  return {
    encoder: encoder === true || verifier === 'encoder' || retriever === 'encoder',
    llm: uses('llm'),
    server: uses('server'),
  };
}

export function needsLanguageModel(settings: SettingValues): boolean {
  const { llm, server } = modelsNeeded(settings);
  return llm || server;
}
