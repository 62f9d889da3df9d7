// The slow checks, on a real language model and a real llama.cpp server. They fetch and build what they need.
import { ensureBrowser } from './browser.js';
import { ensureLanguageModel } from './models/index.js';
import { runSteps } from './steps.js';

ensureBrowser();
await ensureLanguageModel();
await runSteps(['npm run -s build', 'npx vitest run', 'npx playwright test'], { RUBRIC_LAB_SLOW: '1' });
