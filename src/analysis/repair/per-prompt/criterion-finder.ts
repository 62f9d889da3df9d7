import { chunk, range } from 'es-toolkit';
import { isFields, type Fields } from '../../../core/json';
import { wideHash } from '../../../core/random';
import { isChat, listIn, promptOf, turnsOf } from '../../../data/import/values';
import { gather, PROMPT_OPENING } from '../../../data/logs/builder';
import type { Log } from '../../../data/logs/log';

export const ROWS_AT_ONCE = 500;
/** A text this long may stand with a name or a weight beside it, as in "Dose: gives the dose (5 points)". */
const DISTINCTIVE = 12;

const plain = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** A criterion in someone's file: its place in the log, and the field with its words if it is an object. */
export interface Found {
  criterion: number;
  field?: string;
}

/** The ways in which a value may be a prompt: as it stands, or as a conversation with its system message and without. */
function promptKeys(value: unknown): string[] {
  const chat = typeof value === 'string' && !/^\s*\[\s*\{/.test(value) ? undefined : listIn(value);
  if (!chat || !isChat(chat)) return typeof value === 'string' ? [value] : [];
  try {
    const turns = turnsOf(chat, 'user');
    return [turns, turns.filter(({ role }) => role !== 'system')].map((some) => promptOf(some).prompt);
  } catch {
    return [];
  }
}

function textsOf(item: unknown): [field: string | undefined, text: string][] {
  if (typeof item === 'string') return [[undefined, plain(item)]];
  if (!isFields(item)) return [];
  return Object.entries(item).flatMap(([field, value]): [string, string][] =>
    typeof value === 'string' ? [[field, plain(value)]] : [],
  );
}

/** Finds a log's criteria in a file of any shape: by the prompt beside them, or by words that only one prompt has. */
export class CriterionFinder {
  private readonly byHash = new Map<number, number[]>();
  /** The prompt that has these words, or −1 if several do. */
  private readonly owners = new Map<string, number>();
  private readonly rubrics;

  private constructor(private readonly log: Log) {
    const { criteria, prompts } = log;
    this.rubrics = gather(
      new Int32Array(criteria.length).map((_, index) => criteria[index].prompt),
      prompts.length,
    );
    for (const { text, prompt } of criteria) {
      const words = plain(text);
      this.owners.set(words, (this.owners.get(words) ?? prompt) === prompt ? prompt : -1);
    }
  }

  static async of(log: Log): Promise<CriterionFinder> {
    const finder = new CriterionFinder(log);
    const add = (key: string, prompt: number): void => {
      const hash = wideHash(key);
      finder.byHash.set(hash, [...(finder.byHash.get(hash) ?? []), prompt]);
    };
    const isWhole = (prompt: number): boolean => log.prompts[prompt].length <= PROMPT_OPENING;
    for (const prompt of range(log.prompts.length).filter(isWhole)) add(log.prompts[prompt], prompt);
    for (const answers of chunk(
      lastAnswers(log).filter((answer) => !isWhole(log.answers.prompt[answer])),
      ROWS_AT_ONCE,
    ))
      (await log.rows(answers)).forEach((row, i) => add(row.promptKey ?? row.prompt, log.answers.prompt[answers[i]]));
    return finder;
  }

  promptsIn(record: Fields): number[] {
    return Object.values(record).flatMap((value) =>
      promptKeys(value).flatMap((key) => this.byHash.get(wideHash(key)) ?? []),
    );
  }

  /** Each item's criterion, if most of the items are criteria of one prompt. `prompts` are those that stand beside the list. */
  inList(items: unknown[], prompts: number[], loosely: boolean): (Found | undefined)[] | undefined {
    const texts = items.map(textsOf);
    const owners = (): number[] =>
      texts.slice(0, 50).flatMap((own) => own.map(([, text]) => this.owners.get(text) ?? -1));
    let best: { found: (Found | undefined)[]; count: number } | undefined;
    for (const prompt of new Set(prompts.length > 0 ? prompts : owners())) {
      if (prompt < 0) continue;
      const { first, members } = this.rubrics;
      const rubric = Array.from(members.subarray(first[prompt], first[prompt + 1]), (criterion) => ({
        criterion,
        text: plain(this.log.criteria[criterion].text),
      }));
      const matching = (
        own: (typeof texts)[number],
        same: (theirs: string, ours: string) => boolean,
      ): Found | undefined => {
        for (const [field, text] of own) {
          const matches = rubric.filter((known) => same(text, known.text));
          if (matches.length === 1) return { criterion: matches[0].criterion, field };
        }
      };
      const within = (a: string, b: string): boolean =>
        Math.min(a.length, b.length) >= DISTINCTIVE && (a.includes(b) || b.includes(a));
      const exact = texts.map((own) => matching(own, (a, b) => a === b));
      const taken = new Set(exact.map((one) => one?.criterion));
      const found = exact.map((one, i) => {
        const near = one || !loosely ? undefined : matching(texts[i], within);
        return one ?? (taken.has(near?.criterion) ? undefined : near);
      });
      const count = found.filter(Boolean).length;
      if (count > (best?.count ?? items.length / 2)) best = { found, count };
    }
    return best?.found;
  }
}

/** The answer that shows each prompt's latest rubric. */
export function lastAnswers({ prompts, answers }: Log): number[] {
  const last = new Int32Array(prompts.length).fill(-1);
  answers.prompt.forEach((prompt, answer) => {
    if (last[prompt] < 0 || !(answers.step[answer] < answers.step[last[prompt]])) last[prompt] = answer;
  });
  return [...last].filter((answer) => answer >= 0);
}
