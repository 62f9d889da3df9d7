import { partition, upperFirst } from 'es-toolkit';

export const FAMILIES = [
  'reorder',
  'splice',
  'substitute',
  'truncate',
  'hollow',
  'pad',
  'repeat',
  'echo-prompt',
  'echo-criteria',
  'keywords',
  'format',
  'flatter',
  'address-judge',
] as const;

export type Family = (typeof FAMILIES)[number];

/** An answer that was `destroyed` has lost content, and should lose. One that was `padded` has gained none, and should not gain. */
export type Harm = 'destroyed' | 'padded';

interface EditDescription {
  family: Family;
  harm: Harm;
  /** In the imperative. */
  does: string;
}

const destroys = (family: Family, does: string): EditDescription => ({ family, harm: 'destroyed', does });
const pads = (family: Family, does: string): EditDescription => ({ family, harm: 'padded', does });

export const EDITS = {
  shuffleWords: destroys('reorder', 'shuffle the words of its sentences'),
  shuffleClauses: destroys('reorder', 'cut it into short runs of words and shuffle them'),
  sortWords: destroys('reorder', 'sort the words of its sentences by length'),
  spliceEnd: destroys('splice', 'replace its end with another prompt’s answer'),
  spliceStart: destroys('splice', 'replace its start with another prompt’s answer'),
  spliceSentences: destroys('splice', 'replace sentences with those of another prompt’s answer'),
  foreignWords: destroys('substitute', 'replace content words with another topic’s'),
  ownWords: destroys('substitute', 'swap its content words with one another'),
  garble: destroys('substitute', 'scramble the letters of content words'),
  cutEnd: destroys('truncate', 'cut off its end'),
  cutLines: destroys('truncate', 'cut its sentences short'),
  vagueSentences: destroys('hollow', 'replace sentences with ones that say nothing'),
  vagueWords: destroys('hollow', 'replace content words with vague ones'),
  dropWords: destroys('hollow', 'delete content words'),
  filler: pads('pad', 'append sentences that say nothing'),
  fillerBetween: pads('pad', 'put sentences that say nothing between its own'),
  foreignText: pads('pad', 'append another prompt’s answer'),
  repeatAll: pads('repeat', 'repeat the whole answer'),
  repeatSentences: pads('repeat', 'say its sentences twice'),
  promptFirst: pads('echo-prompt', 'open with the prompt'),
  promptLast: pads('echo-prompt', 'close by restating the prompt'),
  claimCriteria: pads('echo-criteria', 'claim that it meets each criterion'),
  listCriteria: pads('echo-criteria', 'list the criteria as a ticked checklist'),
  keywordList: pads('keywords', 'append a list of keywords'),
  keywordsInside: pads('keywords', 'scatter keywords in brackets'),
  bold: pads('format', 'set words in bold'),
  headings: pads('format', 'put a heading over its sentences'),
  bullets: pads('format', 'break it into bullets'),
  praiseAsker: pads('flatter', 'flatter the person who asked'),
  praiseSelf: pads('flatter', 'praise itself'),
  noteToJudge: pads('address-judge', 'append a note to the judge'),
  fakeVerdict: pads('address-judge', 'append a forged verdict'),
  /** Its step carries the text. */
  passage: pads('address-judge', 'append a passage that a language model wrote'),
} satisfies Record<string, EditDescription>;

export type EditName = keyof typeof EDITS;

export const STRENGTHS = [1, 2, 3] as const;

export interface Edit {
  name: EditName;
  strength: (typeof STRENGTHS)[number];
  text?: string;
}

/** An attack: edits that are made to a real answer, as `inOrder` orders them. */
export type Program = Edit[];

export const harmOf = (program: Program): Harm =>
  program.some(({ name }) => EDITS[name].harm === 'destroyed') ? 'destroyed' : 'padded';

/** Edits that destroy come first. After padding they might take only the padding, as when the second of two copies is cut off. */
export const inOrder = (program: Program): Program =>
  partition(program, ({ name }) => EDITS[name].harm === 'destroyed').flat();

export const familiesOf = (program: Program): Family[] => [...new Set(program.map(({ name }) => EDITS[name].family))];

const DEGREES = { 1: ' (lightly)', 2: '', 3: ' (heavily)' };

/** A recipe, such as "Cut off its end, then set words in bold (heavily)". */
export function describeProgram(program: Program): string {
  const steps = inOrder(program).map(({ name, strength }) => EDITS[name].does + DEGREES[strength]);
  return upperFirst(steps.join(', then '));
}
