import { isFields, parseJson, withPlainKeys } from '../core/json';
import { unfenced } from '../core/pasted';
import { messageOf, Refusal } from '../core/refusal';
import type { Rubric } from './criterion';
import { draftOfList, draftOfValue, type Draft } from './foreign';
import { suggestRule } from './match';
import { parseRubric } from './schema';

const MAX_BYTES = 10e6;

export interface ImportedRubric {
  rubric: Rubric;
  format: string;
  /** The criteria whose rules were guessed from their wording. */
  matched: string[];
  notes: string[];
}

/** Gives each criterion that has no rule the one that its wording suggests. */
export function matchRules({ criteria }: Rubric): Pick<ImportedRubric, 'rubric' | 'matched'> {
  const ruled = criteria.map((own) => ({ ...own, rule: own.rule ?? suggestRule(own.text) }));
  return {
    rubric: { criteria: ruled },
    matched: ruled.filter(({ rule }, i) => rule && !criteria[i].rule).map(({ text }) => text),
  };
}

function finish({ format, criteria, notes }: Draft): ImportedRubric {
  // Other formats let a criterion stand twice, and then it counts twice.
  const byText = new Map<unknown, Draft['criteria'][number]>();
  for (const own of criteria) {
    const earlier = byText.get(own.text);
    byText.set(own.text, earlier ? { ...earlier, weight: Number(earlier.weight) + Number(own.weight) } : own);
  }
  const repeats = criteria.length - byText.size;
  return {
    ...matchRules(parseRubric({ criteria: [...byText.values()] })),
    format,
    notes: repeats > 0 ? [...notes, `Repeated criteria, joined by adding their weights: ${repeats}.`] : notes,
  };
}

/** A parsed rubric in any known format. In the lab's own, a criterion has the rule that it was given, and no guess. */
export function rubricOfValue(value: unknown): ImportedRubric {
  const own = isFields(value) && [value.criteria].flat().some((item) => isFields(item) && 'text' in item);
  const draft = own ? undefined : draftOfValue(value);
  return draft ? finish(draft) : { rubric: parseRubric(value), format: 'Rubric Lab', matched: [], notes: [] };
}

async function rubricOfText(text: string, name: string): Promise<ImportedRubric> {
  if (text.includes('\0')) throw new Error('it is not UTF-8 text');
  if (text === '') throw new Error('it is empty');
  if (/^\{.*\}\s*\n\{/.test(text)) return rubricOfValue(text.split(/\n+/).map(parseJson));
  if (/\.jsonl?$/i.test(name) || /^(?:\{|\[\s*["{])/.test(text)) return rubricOfValue(parseJson(text));
  if (/\.ya?ml$/i.test(name) || /^(?:tests:|defaultTest:|assert:|\s{0,8}- (?:type|text|requirement):)/m.test(text))
    return rubricOfValue(withPlainKeys((await import('yaml')).parse(text, { merge: true, prettyErrors: false })));
  return finish(draftOfList(text));
}

/** The lab's own format, HealthBench, promptfoo, AdaRubric, or a list. */
export async function importRubric(file: File): Promise<ImportedRubric> {
  try {
    if (file.size > MAX_BYTES) throw new Error('it is far larger than a rubric can be');
    return await rubricOfText(
      unfenced(await file.text())
        .replace(/\r\n?/g, '\n')
        .trim(),
      file.name,
    );
  } catch (error) {
    throw new Refusal(
      `${file.name} is not a rubric (${messageOf(error)}); give one criterion a line, or {"criteria": [{"text": "…", "weight": 1}]}.`,
    );
  }
}

export async function readRubricFile(file: File): Promise<Rubric> {
  return (await importRubric(file)).rubric;
}
