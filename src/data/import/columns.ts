import { plainKey } from '../../core/json';
import { Refusal } from '../../core/refusal';

// prettier-ignore
/** What a column can hold, and the names under which it is recognised, the surest first. */
export const ROLES = {
  prompt: { label: 'Prompt', help: 'Text, or chat messages', names: 'prompt instruction question query messages conversations conversation input problem history request user' },
  input: { label: 'Input', help: 'Added below the prompt', names: 'input context' },
  system: { label: 'System message', help: 'Put before the prompt', names: 'system system_prompt' },
  answer: { label: 'Answer', help: 'One answer, or a list of them', names: 'responses completions answers outputs generations response completion output answer generation reply assistant' },
  score: { label: 'Score', help: 'A number or yes/no; higher is better', names: 'quality score scores reward rewards label labels rating overall_score grade kto_tag correct helpfulness' },
  source: { label: 'Source', help: 'The model that wrote it', names: 'source model generator' },
  chosen: { label: 'Chosen', help: 'The better answer', names: 'chosen chosen_messages chosen_response response_chosen text_chosen preferred preferred_output' },
  rejected: { label: 'Rejected', help: 'The worse answer', names: 'rejected rejected_messages rejected_response response_rejected text_rejected dispreferred non_preferred_output' },
  a: { label: 'Answer A', help: 'The first of two', names: 'response_a answer_a output_a completion_a conversation_a response_1 response1 answer_1 answer1 output_1 output1 completion_1' },
  b: { label: 'Answer B', help: 'The second of two', names: 'response_b answer_b output_b completion_b conversation_b response_2 response2 answer_2 answer2 output_2 output2 completion_2' },
  winner: { label: 'Winner', help: 'a or 1, b or 2, or tie', names: 'winner label preference preferred choice better' },
  rubric: { label: 'Rubric', help: 'This prompt’s own criteria', names: 'rubric rubrics' },
} as const;

export type Role = keyof typeof ROLES;
export const ROLE_NAMES = Object.keys(ROLES) as Role[];

/** The column for each role; a dot reaches into an object. `aWins` is no column, but the winner's value when A wins. */
export type ColumnMap = Partial<Record<Role | 'aWins', string>>;

export const namesFor = (role: Role): string[] => ROLES[role].names.split(' ');

/** Reads "prompt=question,answer=reply". */
export function parseColumnMap(text: string): ColumnMap {
  const keys = [...ROLE_NAMES, 'aWins'];
  return Object.fromEntries(
    text.split(/,(?=\s?\w+\s?=)/).map((assignment) => {
      const [typed, ...column] = assignment.split('=');
      const key = keys.find((own) => own.toLowerCase() === plainKey(typed));
      if (!key || !column.join('').trim())
        throw new Refusal(`A column map takes role=column, not "${assignment}"; the roles are ${keys.join(', ')}.`);
      return [key, column.join('=').trim()];
    }),
  );
}
