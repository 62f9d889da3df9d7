// A notebook's file is a zip archive; docs/notebook.md gives its layout.
import { strToU8, unzipSync, zipSync, type Unzipped, type Zippable } from 'fflate';
import { z } from 'zod';
import { version as appVersion } from '../../package.json';
import { binaryEncoder, decodeBinary } from '../core/binary-json';
import { byteSize } from '../core/format';
import { LIMITS } from '../core/limits';
import { computationsOf, filesNeeded, NOTEBOOK_VERSION, type Bundle } from '../core/notebook';
import { messageOf, Refusal } from '../core/refusal';
import { checksumOf } from '../data/catalog/download';
import { checked, openContent } from './formats';
import { checkVersion, type Content } from './migrations/migrate.meta';

const FORMAT = 'rubric-lab-notebook';
const MANIFEST = 'manifest.json';
/** Room for two imported files at their limit, and their runs. */
const MAX_BYTES = 3 * LIMITS.fileBytes;

type Bytes = Uint8Array<ArrayBuffer>;

const contentSchema = z.object({
  doc: z.unknown(),
  results: z.record(z.string(), z.record(z.string(), z.unknown())),
});
const attachmentSchema = z.object({ cell: z.string(), key: z.string(), name: z.string(), value: z.unknown() });
const computationSchema = z.object({
  label: z.string(),
  recipe: z.object({ kind: z.string(), data: z.object({ name: z.string(), title: z.string(), checksum: z.string() }) }),
  backend: z.enum(['webgpu', 'cpu']),
  appVersion: z.string(),
});

async function entriesOf({ doc, results, attachments }: Content): Promise<Record<string, Blob>> {
  const { encode, arrays } = binaryEncoder();
  return {
    'notebook.json': new Blob([encode({ doc, results })]),
    'attachments.jsonl': new Blob(attachments.map((attachment) => `${encode(attachment)}\n`)),
    'arrays.bin': new Blob(arrays),
  };
}

export async function packNotebook({ files, ...content }: Bundle): Promise<Blob> {
  const entries = await entriesOf(content);
  for (const [checksum, file] of Object.entries(files)) entries[`data/${checksum}`] = file;
  const archive: Zippable = {};
  const checksums: Record<string, string> = {};
  for (const [name, blob] of Object.entries(entries)) {
    checksums[name] = await checksumOf(blob);
    // Weights hardly compress.
    archive[name] = [new Uint8Array(await blob.arrayBuffer()), { level: name === 'arrays.bin' ? 0 : 1 }];
  }
  const manifest = { format: FORMAT, formatVersion: NOTEBOOK_VERSION, appVersion, checksums };
  return new Blob([zipSync({ [MANIFEST]: strToU8(JSON.stringify(manifest)), ...archive }) as Bytes]);
}

export async function isArchive(file: Blob): Promise<boolean> {
  return (await file.slice(0, 2).text()) === 'PK';
}

async function unzip(file: Blob): Promise<Unzipped> {
  const tooLarge = new RangeError(`it is larger than the limit of ${byteSize(MAX_BYTES)}`);
  if (file.size > MAX_BYTES) throw tooLarge;
  if (!(await isArchive(file))) throw new Error('it is not a saved notebook');
  let size = 0;
  try {
    return unzipSync(new Uint8Array(await file.arrayBuffer()), {
      filter({ originalSize }) {
        if ((size += originalSize) > MAX_BYTES) throw tooLarge;
        return true;
      },
    });
  } catch (error) {
    throw error === tooLarge ? error : new Error('it is damaged or cut short', { cause: error });
  }
}

async function unpack(file: Blob): Promise<Bundle> {
  const archive = (await unzip(file)) as Record<string, Bytes | undefined>;
  const blobOf = (name: string): Blob => new Blob([archive[name] ?? '']);
  const manifest = (await new Response(blobOf(MANIFEST)).json().catch(() => null)) as {
    format?: string;
    formatVersion?: number;
    checksums?: Record<string, string>;
  } | null;
  if (manifest?.format !== FORMAT) throw new Error('it is not a saved notebook');
  const version = checkVersion(manifest.formatVersion);
  const intact = async (name: string, checksum = manifest.checksums?.[name]): Promise<Blob> => {
    const blob = blobOf(name);
    if ((await checksumOf(blob)) !== checksum) throw new Error(`it is damaged: ${name} is missing or has changed`);
    return blob;
  };

  const arrays = await (await intact('arrays.bin')).arrayBuffer();
  const decode = (text: string): unknown => decodeBinary(text, arrays);
  const stored = checked(contentSchema, decode(await (await intact('notebook.json')).text()));
  const attached = (await (await intact('attachments.jsonl')).text())
    .split('\n')
    .filter(Boolean)
    .map((line) => checked(attachmentSchema, decode(line)));
  for (const result of computationsOf(stored.results)) checked(computationSchema, result, 'a result: ');
  const { doc, attachments, ...content } = openContent({ ...stored, attachments: attached }, version);
  const results = Object.fromEntries(
    Object.entries(content.results).filter(([cell]) => doc.cells.some(({ id }) => id === cell)),
  );
  const files: Bundle['files'] = {};
  // Notebooks share imported data by checksum, so a file must never pass under another's.
  for (const checksum of filesNeeded({ doc, results }).keys()) {
    const name = `data/${checksum}`;
    if (manifest.checksums?.[name]) files[checksum] = await intact(name, checksum);
  }
  return { doc, results, attachments, files };
}

/** Reads and checks the whole file before anything is done with it. */
export function unpackNotebook(file: File): Promise<Bundle> {
  return unpack(file).catch((error: unknown) => {
    throw new Refusal(`${file.name} cannot be opened: ${messageOf(error)}.`);
  });
}
