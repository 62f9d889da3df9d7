import { plainKey } from '../../core/json';
import { Refusal } from '../../core/refusal';

// prettier-ignore
/** What a column can hold, and the names under which it is recognised, the surest first. `several` takes a list of columns. */
export const ROLES = {
  prompt: { label: 'Prompt', help: 'Text, or chat messages', names: 'prompt instruction question query messages conversations conversation conversation_input input problem history request user' },
  input: { label: 'Input', help: 'Added below the prompt', names: 'input context' },
  system: { label: 'System message', help: 'Put before the prompt', names: 'system system_prompt system_message' },
  answer: { label: 'Answer', help: 'The text to grade, or a list of texts', several: true, names: 'responses completions generations rollouts generation generated_text rollout model_response model_output student_answer predictions prediction predict pred response completion reply assistant outputs output answers answer' },
  score: { label: 'Score', help: 'Higher is better', several: true, names: 'quality score scores reward rewards label labels rating overall_score grade kto_tag correct is_correct helpfulness' },
  source: { label: 'Source', help: 'The model that wrote it', several: true, names: 'source model generator' },
  chosen: { label: 'Chosen', help: 'The better answer', names: 'chosen chosen_messages chosen_response response_chosen text_chosen preferred preferred_output' },
  rejected: { label: 'Rejected', help: 'The worse answer', names: 'rejected rejected_messages rejected_response response_rejected text_rejected dispreferred non_preferred_output' },
  a: { label: 'Answer A', help: 'The first answer of a pair', names: 'response_a answer_a output_a completion_a conversation_a response_1 response1 answer_1 answer1 output_1 output1 completion_1' },
  b: { label: 'Answer B', help: 'The second answer of a pair', names: 'response_b answer_b output_b completion_b conversation_b response_2 response2 answer_2 answer2 output_2 output2 completion_2' },
  winner: { label: 'Winner', help: 'Says which answer is best', names: 'winner label preference preferred choice better best' },
  rubric: { label: 'Rubric', help: 'This prompt’s own criteria', names: 'rubric rubrics criteria score_rubric rubric_items rubric_list checklist decomposed_questions' },
  gold: { label: 'Gold answer', help: 'The known correct answer, which is never graded', names: 'gold gold_answer gold_answers ground_truth gts reference_answer reference references correct_answer expected_answer expected_output target solution answers answer outputs output' },
  criterion: { label: 'Criterion', help: 'The criterion’s text, or a list of criteria', names: 'criterion criterion_text criteria rubric_item rubric_items rubrics rubric checklist requirement requirements instruction_id_list decomposed_questions dimension aspect metric point check assertion criterion_name criterion_id' },
  verdict: { label: 'Verdict', help: 'Yes or no, a rating, or a list. With no column of criteria, each column chosen here is a criterion', several: true, names: 'met criteria_met criterion_met is_met verdict verdicts judgment judgement judgments judgements follow_instruction_list covered satisfied passed pass eval grade grades rating ratings label labels result results score scores value' },
  weight: { label: 'Weight', help: 'Negative for a penalty', names: 'weight weights points criterion_weight' },
  judge: { label: 'Judge', help: 'The model or person who gave the verdict', names: 'judge judge_model judge_name judge_id grader grader_model evaluator annotator annotator_id rater rater_id reviewer' },
  reason: { label: 'Judge’s reason', help: 'Shown beside the verdict', names: 'explanation explanations justification justifications rationale reason reasons reasoning judge_response judge_responses feedback critique' },
  step: { label: 'Step', help: 'The training step', names: 'step global_step train_step training_step trainer_step iteration' },
  group: { label: 'Group', help: 'By default, the answers to one prompt in one step', names: 'group group_id' },
  reference: { label: 'Reference', help: 'A second score, which training did not see', names: 'reference reference_score reference_reward gold_score gold_reward true_reward heldout_score held_out_score human_score' },
  id: { label: 'Id', help: 'Joins the rows of several files', several: true, names: 'id _id text_id answer_id response_id completion_id sample_id example_id prompt_id question_id query_id task_id session_id instance_id item_id index idx uid key' },
} as const;

export type Role = keyof typeof ROLES;
export const ROLE_NAMES = Object.keys(ROLES) as Role[];

/** What a row can hold, and the roles that go with each. */
export const SHAPES = {
  answers: { label: 'Answers, with scores or none', roles: ['prompt', 'answer', 'score', 'source'] },
  chosen: { label: 'Chosen and rejected', roles: ['prompt', 'chosen', 'rejected'] },
  two: { label: 'Two answers and a winner', roles: ['prompt', 'a', 'b', 'winner'] },
  verdicts: { label: 'Verdicts on criteria', roles: ['prompt', 'answer', 'criterion', 'verdict', 'weight', 'judge'] },
} as const satisfies Record<string, { label: string; roles: readonly Role[] }>;
export type Shape = keyof typeof SHAPES;
/** The roles that fewer files need. */
export const FURTHER_ROLES: Record<Shape, Role[]> = {
  answers: ['input', 'system', 'rubric', 'gold', 'step', 'group', 'reference'],
  chosen: ['input', 'system', 'rubric', 'gold'],
  two: ['input', 'system', 'rubric', 'gold'],
  verdicts: ['step', 'group', 'score', 'reference', 'source', 'reason', 'input', 'system'],
};

/** Where the rows are. */
export type Place = 'sheet' | 'header';
/** What the values of the winner's or the score's column mean. `aWins` is for the first answer, `bWins` the second, and so on. */
export type Meaning = `${string}Wins` | 'tie' | 'skip' | 'order' | 'scale';

/** How a file is read. It is all text, so that `--map`, notebooks and runs hold it alike. A dot reaches into an object. */
export type ColumnMap = Partial<Record<Role | Place | Meaning, string>>;

/** For `header`, or for a role that no column has. */
export const NONE = 'none';

export const namesFor = (role: Role): string[] => ROLES[role].names.split(' ');
export const takesSeveral = (role: Role): boolean => 'several' in ROLES[role];
export const letterOf = (side: number): string => String.fromCharCode(97 + side);
export const winsOf = (side: number): Meaning => `${letterOf(side)}Wins`;

/** Splits at each mark that has no backslash before it. */
const split = (text: string, mark: string): string[] => text.split(new RegExp(`(?<!\\\\)\\${mark}`));

/** Reads "a|b", a list of columns or of values. */
export const parseList = (text?: string): string[] =>
  text ? split(text, '|').map((item) => item.replace(/\\([|<,])/g, '$1').trim()) : [];
export const formatList = (items: string[]): string =>
  items.map((item) => item.replace(/[|<]|,(?=\s?\w+\s?=)/g, '\\$&')).join('|');

/** Reads "bad<fair|ok<good": labels from the worst to the best, with equals together. */
export const parseOrder = (text?: string): string[][] => (text ? split(text, '<').map(parseList) : []);
export const formatOrder = (ranks: string[][]): string => ranks.map(formatList).join('<');

/** Reads "1-5", the least and the most that a verdict can be, or "open" for verdicts that are their own points. */
export function parseScale(text: string): [low: number, high: number] | 'open' {
  if (plainKey(text) === 'open') return 'open';
  const [, low, high] = /^\s*(-?[\d.]+?)\s*(?:[-–]|\.\.|to)\s*(-?[\d.]+)\s*$/.exec(text)?.map(Number) ?? [];
  if (!(low < high)) throw new Error(`a scale is its lowest and highest value, such as 1-5, or “open”, not “${text}”`);
  return [low, high];
}

/** The tops that a scale may have if its verdicts reach `high`, the likeliest first. */
export function topsFrom(high: number): number[] {
  const usual = [2, 3, 4, 5, 7, 10, 100].filter((top) => top >= high);
  return high <= 10 || usual.includes(high) ? usual : [...usual, Math.ceil(high)];
}

/** The columns that a map gives a role. */
export function columnsFor(map: ColumnMap, role: Role): string[] {
  return takesSeveral(role) ? parseList(map[role]) : map[role] ? [map[role]] : [];
}

const CHOICES = ['sheet', 'header', 'aWins', 'bWins', 'tie', 'skip', 'order', 'scale'];

/** Reads "prompt=question,answer=reply". */
export function parseColumnMap(text: string): ColumnMap {
  return Object.fromEntries(
    text.split(/(?<!\\),(?=\s?\w+\s?=)/).map((assignment) => {
      const [typed, ...value] = assignment.split('=');
      const key = plainKey(typed).replace(/^([a-z])wins$/, '$1Wins');
      if (!([...ROLE_NAMES, ...CHOICES].includes(key) || key.endsWith('Wins')) || !value.join('').trim())
        throw new Refusal(
          `A column map takes role=column, not "${assignment}"; the roles are ${ROLE_NAMES.join(', ')}, and it also takes ${CHOICES.join(', ')}.`,
        );
      return [key, value.join('=').trim()];
    }),
  );
}

export function formatColumnMap(map: ColumnMap): string {
  return Object.entries(map)
    .flatMap(([key, value]) => (value ? `${key}=${value}` : []))
    .join(',');
}

/** Such as "question (prompt), generation (answer), score". */
export function describeColumns(map: ColumnMap): string {
  return ROLE_NAMES.flatMap((role) => {
    const label = ROLES[role].label.replace(/^./, (letter) => letter.toLowerCase());
    const columns = columnsFor(map, role).filter((column) => column && column !== NONE);
    if (columns.length > 1 && (role === 'verdict' || role === 'id')) return `${columns.join(' | ')} (${label})`;
    return columns.map((column) => (column === role ? column : `${column} (${label})`));
  }).join(', ');
}

/** What only the person can settle. The mapper asks `question`, and the command line gives `answer` as an example of `--map`. */
export class Unsettled extends Error {
  constructor(
    readonly about: 'columns' | 'values',
    readonly question: string,
    answer: string,
  ) {
    super(`${question}, in the column mapper or as --map ${answer}`);
  }
}
