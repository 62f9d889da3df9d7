import { z } from 'zod';
import { Refusal } from '../../../core/refusal';
import { LOOPBACK, routeAt } from '../../../core/server-address';
import { presetAt } from '../../../core/server-presets';
import { describeJudgement } from '../model';
import type { ServerModel } from './chat';
import type { Network } from './transport';

const modelsSchema = z.object({ data: z.array(z.object({ id: z.string() })) });
const TRIAL = { prompt: 'Name a colour.', answer: 'Blue.', criterion: 'Names a colour' };

/** What Chrome knows to be on the local network before it looks the name up. */
const PRIVATE =
  /^((10\.\d+|192\.168|169\.254|172\.(1[6-9]|2\d|3[01])|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))\.\d+\.\d+|\[f([cd].|e[89ab]).:.*|.*\.local)$/;
const NAMES_SHOWN = 8;

/** A browser gives one error for every network failure, so the cause is worked out from what else can be seen. */
async function whyUnreachable(address: string, { fetch, origin }: Network, signal: AbortSignal): Promise<string> {
  if (!origin) return `Nothing answers at ${address}, or it redirects; check that the server is running, and its port.`;
  const { protocol, hostname } = new URL(address);
  const mixed = origin.startsWith('https:') && protocol === 'http:';
  if (mixed && !LOOPBACK.test(hostname) && !PRIVATE.test(hostname)) {
    return 'This page is on HTTPS and the server is not, which browsers block as mixed content; put the server behind HTTPS, or run the lab locally.';
  }
  // A request that may not read its reply passes without CORS, and fails only if nothing is there. It carries no key.
  const init = {
    mode: 'no-cors',
    credentials: 'omit',
    signal: AbortSignal.any([signal, AbortSignal.timeout(5000)]),
  } as const;
  const there = await fetch(routeAt(address, '/models').href, init).then(
    () => true,
    () => false,
  );
  if (there) {
    return `The server is there, but it redirects or does not allow this page (CORS); allow the origin ${origin}, with OLLAMA_ORIGINS for Ollama, --cors for LM Studio or --allowed-origins for vLLM.`;
  }
  const stoppedBy = LOOPBACK.test(hostname) ? 'Safari does not' : 'Firefox and Safari do not';
  const blocked = mixed
    ? ` Or the browser blocked the call: Chrome asks before a page may reach your own network, so allow “Local network access” in this site’s settings. ${stoppedBy} let an HTTPS page make this call; running the lab locally avoids both.`
    : '';
  return `Nothing answers at ${address}; check that the server is running, and its port.${blocked}`;
}

export const describeServed = (names: string[]): string =>
  names.length > 0
    ? ` It lists: ${names.slice(0, NAMES_SHOWN).join(', ')}${names.length > NAMES_SHOWN ? ', …' : '.'}`
    : '';

/** The chat models that a server lists, which may be none. It throws a Refusal that names what is in the way. */
export async function servedModels(model: ServerModel, network: Network, signal: AbortSignal): Promise<string[]> {
  const { transport } = model;
  const { address } = transport;
  const preset = presetAt(address);
  if (preset?.keyVariable && !transport.setup.key.trim())
    throw new Refusal(`${preset.title} needs a key${network.origin ? '' : `; set ${preset.keyVariable}`}.`);
  // An address of Azure's names its one model, and has no list.
  const [, deployment] = /\/deployments\/([^/?]+)/.exec(address) ?? [];
  if (deployment) return [deployment];
  const listing = await transport.request('/models', signal).catch(async (error: unknown) => {
    if (signal.aborted || error instanceof Refusal) throw error;
    throw new Refusal(await whyUnreachable(address, network, signal));
  });
  if (listing.status === 0) throw new Refusal(`${address} gave ${listing.message()}.`);
  // A key may be good for chat and still lack the right to list models.
  if (listing.status === 401 && !listing.mentions(/scope|permission/i)) throw new Refusal(model.keyProblem(listing));
  const names = modelsSchema.safeParse(listing.json).data?.data.map(({ id }) => id.replace(/^models\//, '')) ?? [];
  return names.filter((name) => !/embed/i.test(name));
}

/** Gives what it found, or throws a Refusal that names the cause. Some servers list models for any key, so it also asks for a verdict. */
export async function testConnection(model: ServerModel, network: Network, signal: AbortSignal): Promise<string[]> {
  const { name } = model;
  const names = await servedModels(model, network, signal);
  const offered = describeServed(names);
  if (!name) throw new Refusal(`Name a model.${offered}`);

  const [judgement] = await model.judge([TRIAL], 0, signal).catch((error: unknown) => {
    throw error instanceof Refusal && error.message.includes('no model named')
      ? new Refusal(error.message + offered)
      : error;
  });
  if ('problem' in judgement) throw new Refusal(`The server answers, but gave no verdict: ${judgement.problem}.`);
  // Hosted APIs answer to short names that they do not list.
  const unlisted = names.length > 0 && !names.some((listed) => listed.startsWith(name));
  return [
    `Connected. Asked whether “${TRIAL.answer}” names a colour, ${describeJudgement('it', judgement)}`,
    ...(unlisted
      ? [`It lists no model named "${name}" and answered all the same, perhaps with another.${offered}`]
      : []),
  ];
}

/** The same for each judge of a vote, which is then named. */
export async function testJudges(judges: ServerModel[], network: Network, signal: AbortSignal): Promise<string[]> {
  const found: string[] = [];
  for (const [place, judge] of judges.entries()) {
    const which = judges.length > 1 ? `Judge ${place + 1}${judge.name && `, ${judge.name}`}: ` : '';
    const lines = await testConnection(judge, network, signal).catch((error: unknown) => {
      throw error instanceof Refusal ? new Refusal(which + error.message) : error;
    });
    found.push(which + lines.join(' '));
  }
  return found;
}
