import { expect, test } from 'vitest';
import { resolveSettings } from '../../core/settings';
import { stepAdvantages } from '../arco/credit';
import { STEP_ORACLE_SETTINGS } from './description.meta';

test('by default, an agent that stops while evidence is still to be found is worse off than one that searches on', () => {
  const [stopped, searched] = stepAdvantages(
    [
      { rewards: [0.25, 0], searches: [true, false] },
      { rewards: [0.25, 0.25, 0], searches: [true, true, false] },
    ],
    resolveSettings(STEP_ORACLE_SETTINGS),
  );
  expect([stopped[1], searched[1]]).toEqual([-0.0625, 0.0625]);
});
