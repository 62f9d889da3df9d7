import { debounce, isEqual, pick } from 'es-toolkit';
import type { AgreementReport, AgreementSpec, UserVerdict } from '../../../analysis/agreement/report.meta';
import { AGREEMENT_SETTINGS } from '../../../analysis/agreement/settings.meta';
import type { SettingValues } from '../../../core/settings';
import type { AgreementRecipe } from '../../../storage/kinds/agreement';
import type { Cell } from '../../open/cell';
import { defineOutput, resultOf } from '../../open/output';
import { currentLab } from '../../stores/compute';

export interface AgreementCellSpec extends Omit<AgreementSpec, 'own'> {
  /** The judge on show. */
  judge?: string;
  ownName?: string;
}

export type AgreementCell = Cell<AgreementCellSpec>;

export const DEFAULT_USER_NAME = 'you';
/** Among the cell's results. They are a person's work, so they stay out of links and outlive every change of the spec. */
const USER_VERDICTS = 'verdicts';
/** The figures wait for a pause in the typing. */
const PAUSE_MS = 400;

export function userVerdicts(cell: AgreementCell): UserVerdict[] {
  const stored = cell.result(USER_VERDICTS);
  return Array.isArray(stored) ? stored.filter((one) => typeof one?.met === 'number') : [];
}

export const saveUserVerdicts = (cell: AgreementCell, verdicts: UserVerdict[]): void =>
  cell.save(USER_VERDICTS, verdicts);

export function userJudgeOf(cell: AgreementCell): NonNullable<AgreementSpec['own']> {
  return { name: cell.state.spec.ownName ?? DEFAULT_USER_NAME, verdicts: userVerdicts(cell) };
}

const reportSettings = (settings: SettingValues): SettingValues => pick(settings, Object.keys(AGREEMENT_SETTINGS));

export const reportOf = defineOutput<AgreementCellSpec, AgreementReport>({
  name: 'agreement',
  inputs: ({ reference, people, ownName, settings }) => ({
    reference,
    'list of people': people,
    name: ownName,
    settings: reportSettings(settings),
  }),
  describe: () => ['Judge agreement'],
  ready: ({ state }) => state.data?.summary.kind === 'trajectories' || Boolean(state.data?.summary.log?.verdicts),
  automatic: () => true,
  isWork: () => false,
  async compute(cell, options) {
    const [{ reference, people, settings }, { input, ref }] = [cell.state.spec, cell.requireData()];
    const spec = { reference, people, own: userJudgeOf(cell), settings: reportSettings(settings) };
    const { lab, info } = await currentLab();
    const figures = await lab.call('agreement', { data: input, spec }, options);
    const recipe = { kind: 'agreement', data: ref, spec };
    return [resultOf({ label: 'Judge agreement', recipe, backend: info.name, figures })];
  },
});

/** Whether the figures on show count every verdict that the person has given. */
export function isCaughtUp(cell: AgreementCell): boolean {
  const recipe = reportOf(cell).result?.recipe as AgreementRecipe | undefined;
  return isEqual(recipe?.spec.own?.verdicts, userVerdicts(cell));
}

/** An output follows the spec and the data by itself. This one follows the person's verdicts too. */
export function start(cell: AgreementCell): void {
  const output = reportOf(cell);
  const catchUp = debounce(() => output.ready && output.result && !isCaughtUp(cell) && void output.run(), PAUSE_MS);
  cell.onStop(
    cell.store.subscribe(
      ({ results, data }, before) => (results !== before.results || data !== before.data) && catchUp(),
    ),
    catchUp.cancel,
  );
  catchUp();
}

/** A figure of the first judge, such as `kappa`. */
export function figure(cell: AgreementCell, name: string): number | null | undefined {
  const report = reportOf(cell).fresh;
  const value: unknown = new Map(Object.entries(report?.overall ?? {})).get(name);
  return report && (typeof value === 'number' ? value : null);
}
