import { ALPACA_LESSON } from './alpaca';
import { GAMED_LESSON } from './gamed';
import type { Notebook } from './notebook';

/** The app opens on the first. */
export const LESSONS: Notebook[] = [GAMED_LESSON, ALPACA_LESSON];
