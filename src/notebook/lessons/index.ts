import { ALPACA_LESSON } from './alpaca';
import type { Notebook } from './notebook';

/** The app opens on the first. */
export const LESSONS: Notebook[] = [ALPACA_LESSON];
