import { attempt } from 'es-toolkit';
import { z } from 'zod';
import { byteSize, opening } from '../../../core/format';
import { isFields, type Fields } from '../../../core/json';
import { LIMITS } from '../../../core/limits';
import { parseScale, type ColumnMap } from '../../import/columns';
import { parsePythonJson } from '../../import/python';
import { valueAt } from '../../import/values';
import { listed } from '../../notes';
import { labRow } from '../lab-rows';
import type { LogFile } from '../log-file';
import { onScale, type LoggedVerdict, type LogRow } from '../row';
import type { HeldPart, LogSource, PendingRow } from '../source';
import { filesOf, numberOf, parsedBy, referenceIn, spokenPart, tagsOf } from './shared';

// The logs of Inspect: one JSON document, or a .eval, which is a zip file with an entry for each sample and epoch.

const Message = z.object({ role: z.string(), content: z.unknown() });
const Sample = z.object({
  input: z.union([z.string(), z.array(Message)]),
  output: z.object({ model: z.string().optional(), choices: z.array(z.object({ message: Message })).default([]) }),
  scores: z
    .record(
      z.string(),
      z.object({ value: z.unknown(), explanation: z.string().nullish(), metadata: z.unknown().optional() }),
    )
    .nullish(),
  error: z.object({ message: z.string() }).nullish(),
  attachments: z.record(z.string(), z.string()).default({}),
});

/** Correct, partly correct, incorrect and no answer, and the words that Inspect also takes. */
const GRADES = new Map(Object.entries({ c: 1, p: 0.5, i: 0, n: 0, yes: 1, true: 1, no: 0, false: 0 }));

/** A scorer gives one value, or several in a dictionary or a list. */
function verdictsOf(scores: z.infer<typeof Sample>['scores']): LoggedVerdict[] {
  return Object.entries(scores ?? {}).flatMap(([scorer, { value, explanation, metadata }]) => {
    const grading = isFields(metadata) && Array.isArray(metadata.grading) ? (metadata.grading as Fields[]) : [];
    const values = Array.isArray(value)
      ? value.map((item: unknown, i) => [`${scorer} ${i + 1}`, item] as const)
      : Object.entries(isFields(value) ? value : { [scorer]: value });
    return values.map(([text, item]) => ({
      text,
      weight: 1,
      met: GRADES.get(String(item).toLowerCase()) ?? numberOf(item),
      tags: tagsOf(text === scorer ? undefined : scorer, grading.at(-1)?.model),
      reason: explanation ?? undefined,
    }));
  });
}

function rowOf(record: unknown): LogRow {
  const { input, output, scores, error, attachments } = parsedBy(Sample, record);
  const answer = output.choices.at(0)?.message;
  if (!answer) throw new Error(`the model gave no answer${error ? ` (${opening(error.message, 100)})` : ''}`);
  const turn = ({ role, content }: z.infer<typeof Message>): Fields => ({
    role,
    content: attachments[String(content).replace(/^attachment:\/\//, '')] ?? spokenPart(content),
  });
  const prompt = typeof input === 'string' ? input : input.map(turn);
  return { ...labRow({ prompt, completion: [turn(answer)], source: output.model }), criteria: verdictsOf(scores) };
}

/** fflate finds the entries, and is given the zstd that Inspect now packs them with. */
async function zippedSamples(file: LogFile): Promise<(() => unknown)[]> {
  const [{ Unzip, UnzipPassThrough, inflateSync }, { decompressZstd }] = await Promise.all([
    import('fflate'),
    import('hyparquet-compressors'),
  ]);
  const unpackers: Record<number, ((bytes: Uint8Array) => Uint8Array) | undefined> = {
    0: (bytes) => bytes,
    8: inflateSync,
    93: decompressZstd,
  };
  // A sample that was run again stands twice, and the later one holds.
  const samples = new Map<string, () => unknown>();
  const zip = new Unzip((entry) => {
    if (!/^samples\/.*\.json$/.test(entry.name)) return;
    const pieces: Uint8Array[] = [];
    entry.ondata = (_, piece) => void pieces.push(piece);
    entry.start();
    samples.set(entry.name, () => {
      if ((entry.originalSize ?? 0) > LIMITS.fileBytes)
        throw new Error(`it unpacks to more than ${byteSize(LIMITS.fileBytes)}`);
      return parsePythonJson(new TextDecoder().decode(unpackers[entry.compression]?.(pieces[0])));
    });
  });
  // Entries are kept packed until they are read, since their transcripts are far larger than their answers.
  for (const compression of Object.keys(unpackers))
    zip.register(
      class extends UnzipPassThrough {
        static override compression = Number(compression);
      },
    );
  zip.push(new Uint8Array(await (await file.whole()).arrayBuffer()), true);
  return [...samples.values()];
}

async function listedSamples(file: LogFile): Promise<(() => unknown)[]> {
  const samples = [];
  for await (const { parse } of (await file.records()).records()) samples.push(parse);
  return samples;
}

function partOf(file: LogFile, map: ColumnMap): HeldPart {
  const notes = ['Inspect has no weights and no total, so each score weighs 1.'];
  async function* rows(): AsyncGenerator<PendingRow> {
    const samples = await (file.container ? listedSamples(file) : zippedSamples(file));
    if (samples.length === 0) throw new Error('it holds no samples');
    const read = samples.map((parse) => attempt(() => rowOf(parse())));
    const verdicts = read.flatMap(([, row]) => row?.criteria ?? []);
    const reference = referenceIn([...new Set(verdicts.map(({ text }) => text))], map);
    const beyond = new Set(
      verdicts.flatMap(({ text, met }) => (met !== null && (met < 0 || met > 1) && text !== reference ? text : [])),
    );
    const scale = map.scale ? parseScale(map.scale) : 'open';
    if (beyond.size > 0 && !map.scale)
      notes.push(
        `Scores beyond 0 to 1, which count as points unless a map gives a scale such as scale=1-5: ${listed([...beyond])}.`,
      );
    yield* read.map(([error, row], i) => ({
      file: file.name,
      row: i + 1,
      read(): LogRow {
        if (!row) throw error;
        const criteria = row.criteria.filter(({ text }) => text !== reference);
        return {
          ...row,
          reference: row.criteria.find(({ text }) => text === reference)?.met ?? undefined,
          criteria: criteria.map((verdict) => (beyond.has(verdict.text) ? onScale(verdict, scale) : verdict)),
        };
      },
    }));
  }
  return { files: [file], notes, rows };
}

const isSample = (record: Fields): boolean =>
  'epoch' in record && 'input' in record && Array.isArray(valueAt(record, 'output.choices'));

export const INSPECT: LogSource = {
  layout: 'Inspect',
  open(files, map) {
    const zipped = files.filter(({ name, head }) => /\.eval$/i.test(name) && head.startsWith('PK'));
    return [...zipped, ...filesOf(files, map, isSample)].map((file) => partOf(file, map));
  },
};
