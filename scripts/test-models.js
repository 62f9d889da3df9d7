// The slow checks, on a real language model and real peers. They fetch and build what they need.
import { ensureBrowser } from './browser.js';
import { ensureLanguageModel } from './models/index.js';
import { ensureLavapipe } from './models/lavapipe.js';
import { runSteps } from './steps.js';

const SLOW = { RUBRIC_LAB_SLOW: '1' };

ensureBrowser();
await ensureLanguageModel();
await runSteps(['npm run -s build', 'npx vitest run'], { ...SLOW, ...(await ensureLavapipe()) });
await runSteps(['npx playwright test'], SLOW);
