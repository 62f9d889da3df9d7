import { z } from 'zod';
import { endsOf, type JudgeStyle } from '../../../core/judge-style';
import { Unavailable } from '../../../core/refusal';
import { judgeMessages } from '../judge-prompt.meta';
import type { Case, Completion, Failure, Judgement, Keep, LanguageModel, Message, Reply } from '../model';
import { roughTokens } from '../prompts';
import { excerpt, finalText, readVerdicts } from '../replies';
import { confidenceOf, logprobsSchema, replyFormat, verdictFields, type Logprobs } from './judging';
import { isFlagged, type Outcome } from './outcome';
import { FAILURES_IN_A_ROW, type Transport } from './transport';

const text = z.string().nullish().catch(undefined);
/** Of content in parts, only the text counts. The other parts hold thinking. */
const parts = z
  .array(z.union([z.string().transform((said) => ({ type: 'text', text: said })), z.object({ type: text, text })]))
  .transform((all) => all.map((part) => (/^(output_)?text$/.test(part.type ?? 'text') && part.text) || '').join(''));
const replySchema = z.object({
  choices: z
    .array(
      z.object({
        message: z.object({
          content: z.union([z.string(), parts]).nullish(),
          reasoning_content: text,
          reasoning: text,
          refusal: text,
        }),
        finish_reason: text,
        logprobs: logprobsSchema.optional().catch(undefined),
      }),
    )
    .min(1),
  usage: z
    .object({ prompt_tokens: z.number(), completion_tokens: z.number(), total_tokens: z.number().optional() })
    .optional()
    .catch(undefined),
});

/** Fields that a server may refuse, by the words that its error then holds. Every reply is checked whether they were taken or not. */
const OPTIONAL: Record<string, RegExp> = {
  max_tokens: /max_completion_tokens/,
  response_format: /response_format|json_schema/i,
  logprobs: /logprobs/i,
  temperature: /temperature/i,
  seed: /\bseed\b/i,
  chat_template_kwargs: /chat_template_kwargs/,
  reasoning_effort: /reasoning|think/i,
};
const NO_SUCH_MODEL =
  /model_not_found|DeploymentNotFound|(unknown|invalid|no such|not a valid) model|\bmodels?\b.{0,200}(not found|not exist)|not_found_error.{0,40}model/i;
const BAD_KEY =
  /API key not valid|valid API key|(invalid|incorrect)[ _]api[ _]key|missing (or invalid )?authorization/i;

/** Reply tokens for each further verdict in a call. */
const MORE_TOKENS = { plain: 20, reasoned: 200 };
/** A reply length from here on was set to let the model think, and is left as it is. */
const MEANT_FOR_THINKING = 1024;
const ROOM_TO_THINK = 8192;
/** What is done, in turn, about a model that thinks until its reply is used up. */
const THINKING = { untouched: 0, off: 1, roomy: 2 };

interface Answered {
  reply: Reply;
  logprobs?: Logprobs;
  /** Whether asking again, or about less, could end otherwise. */
  hope?: 'again' | 'apart';
}

/** Any server with OpenAI's chat completions. It keeps the style that it was made with, whatever the setup becomes. */
export class ServerModel implements LanguageModel {
  readonly batch: number;
  readonly byAnswer: boolean;
  private readonly style: JudgeStyle;
  private readonly effort: string;

  constructor(readonly transport: Transport) {
    this.style = transport.setup;
    this.effort = transport.setup.reasoningEffort;
    this.batch = this.style.criteriaPerCall;
    this.byAnswer = this.batch > 1;
  }

  get name(): string {
    return this.transport.setup.model;
  }

  /** More than may be open, so that calls which wait to be tried again leave no place empty. */
  get parallel(): number {
    return 4 * this.transport.setup.concurrency;
  }

  /** The wording is in the rendered messages. Defaults add nothing, so what was cached under them is still found. */
  get identity(): string {
    const { transport, batch, effort } = this;
    const more = batch > 1 || effort !== 'auto' ? [batch, effort] : [];
    return JSON.stringify([transport.address, this.name, transport.setup.replyTokens, ...more]);
  }

  render(asked: Case | Case[]): Message[] {
    return judgeMessages(asked, 'json', this.style);
  }

  async judge(cases: Case[], repeat: number, signal: AbortSignal, keep?: Keep<Judgement>): Promise<Judgement[]> {
    const judgements: Judgement[] = [];
    const all = async (calls: number[][], attempt: number): Promise<void> => {
      for (const end of await Promise.allSettled(calls.map((places) => ask(places, attempt))))
        if (end.status === 'rejected') throw end.reason;
    };
    const ask = async (places: number[], attempt: number): Promise<void> => {
      const { verdicts, hope } = await this.verdictsOn(
        places.map((place) => cases[place]),
        // At temperature 0 an unreadable reply would only come again.
        { temperature: attempt > 1 ? 0.5 : 0, repeat },
        signal,
      );
      places.forEach((place, i) => {
        judgements[place] = verdicts[i];
        if ('met' in verdicts[i]) keep?.(place, verdicts[i]);
      });
      const lacking = places.filter((place) => 'problem' in judgements[place]);
      // One criterion may be what the server turned away.
      if (hope === 'apart' && places.length > 1) await all(apart(places), attempt);
      else if (hope === 'again' && attempt === 1 && lacking.length > 0) await ask(lacking, 2);
    };
    const apart = (places: number[]): number[][] => places.map((place) => [place]);
    const places = [...cases.keys()];
    await all(this.byAnswer && cases.length > 0 ? [places] : apart(places), 1);
    return judgements;
  }

  async complete(request: Completion, signal: AbortSignal): Promise<Reply> {
    const format = request.schema ? replyFormat('reply', request.schema) : {};
    return (await this.chat(request, format, signal, request.messages.at(-1)?.content ?? '')).reply;
  }

  keyProblem({ status, message }: Outcome): string {
    const said = `${status}: ${excerpt(message())}`;
    return this.transport.setup.key.trim()
      ? `The server refused the key (${said}).`
      : `The server needs a key, and none was given for ${this.transport.address} (${said}).`;
  }

  /** One call, about one answer. */
  private async verdictsOn(
    cases: Case[],
    sampling: Pick<Completion, 'temperature' | 'repeat'>,
    signal: AbortSignal,
  ): Promise<{ verdicts: Judgement[]; hope: Answered['hope'] }> {
    const { style, transport } = this;
    const more = MORE_TOKENS[style.reasonFirst ? 'reasoned' : 'plain'] * (cases.length - 1);
    const request = { ...sampling, messages: this.render(cases), maxTokens: transport.setup.replyTokens + more };
    const fields = verdictFields(style, cases.length);
    const { reply, logprobs, hope } = await this.chat(request, fields, signal, cases[0].answer);
    const verdicts = readVerdicts(reply, cases.length, style).map((verdict, i) => {
      if ('problem' in verdict || endsOf(style)) return verdict;
      if (!logprobs)
        transport.note('The server gives no log probabilities, so its verdicts come without a confidence.');
      const confidence = logprobs && confidenceOf(verdict.met, logprobs, cases.length > 1 ? i + 1 : undefined);
      return { ...verdict, confidence };
    });
    return { verdicts, hope };
  }

  private async chat(request: Completion, more: object, signal: AbortSignal, input: string): Promise<Answered> {
    const { transport } = this;
    const { learnt } = transport;
    let [sent, thinking]: [Record<string, unknown>, number] = [{}, 0];
    const payload = (): object => ((thinking = learnt.thinking), (sent = this.payload(request, more)));
    const outcome = await transport.post('/chat/completions', payload, signal, input);
    if (isFlagged(outcome))
      return {
        reply: { problem: `the server’s content filter refused it: ${excerpt(outcome.message())}` },
        hope: 'apart',
      };
    // Some of OpenAI's models answer 403 to a request for log probabilities.
    if ([400, 403, 422].includes(outcome.status) && !outcome.mentions(NO_SUCH_MODEL)) {
      const field = Object.keys(OPTIONAL).find((name) => name in sent && outcome.mentions(OPTIONAL[name]));
      if (field) {
        learnt.refused.add(field);
        if (field !== 'max_tokens') transport.note(`The server refuses the field ${field}, so it is left out.`);
        return this.chat(request, more, signal, input);
      }
    }
    if (outcome.status !== 200)
      return {
        reply: this.failure(outcome, input),
        hope: [400, 413, 422].includes(outcome.status) ? 'apart' : undefined,
      };

    const parsed = replySchema.safeParse(outcome.json);
    if (!parsed.success) {
      const problem = `${transport.address} did not answer as a chat completions API does: ${excerpt(outcome.message())}`;
      if (!learnt.chats && learnt.oddInputs.add(input).size > FAILURES_IN_A_ROW * transport.setup.concurrency)
        transport.halt(new Unavailable(`${problem}.`));
      return { reply: { problem }, hope: 'again' };
    }
    learnt.chats = true;
    learnt.oddInputs.clear();
    const {
      choices: [{ message, finish_reason: finish, logprobs }],
      usage,
    } = parsed.data;
    const thought = (message.reasoning_content || message.reasoning || '').trim();
    this.count(request.messages, (message.content ?? '') + thought, usage);
    if (message.refusal) return { reply: { problem: `the model refused: ${excerpt(message.refusal)}` }, hope: 'apart' };

    // LM Studio applies a schema to the thinking, which is then the whole reply. A draft among other thoughts is no verdict.
    const misplaced = 'response_format' in more && !message.content?.trim() && /^\{.*\}$/s.test(thought);
    const reply = finalText(misplaced ? thought : message.content, finish ?? 'unknown');
    // Gemini shows no thinking, and counts it only in the total. A few characters for many tokens give it away.
    const used = usage ? Math.max(usage.completion_tokens, (usage.total_tokens ?? 0) - usage.prompt_tokens) : 0;
    if (finish !== 'length' || ('text' in reply && reply.text.length >= used / 2))
      return { reply, logprobs, hope: 'again' };
    if (this.dealWithThinking(thinking)) return this.chat(request, more, signal, input);
    if ('text' in reply) return { reply, logprobs, hope: 'again' };
    const problem = 'the model was still reasoning when its reply ran out; raise the maximum reply length';
    return { reply: { problem }, hope: 'again' };
  }

  private count(messages: Message[], written: string, usage: z.infer<typeof replySchema>['usage']): void {
    const { transport } = this;
    const expected = roughTokens(messages);
    transport.usage.tokens += usage
      ? usage.prompt_tokens + usage.completion_tokens
      : expected + Math.ceil(written.length / 4);
    if (usage && usage.prompt_tokens > 0 && usage.prompt_tokens < expected / 2 && expected > 500) {
      transport.note(
        'The server counted far fewer tokens than were sent, so it may be cutting long prompts; raise its context length.',
      );
    }
  }

  /** Takes the step after the one that a call was sent under. False if there is none. */
  private dealWithThinking(tried: number): boolean {
    const { transport } = this;
    if (tried === THINKING.roomy || transport.setup.replyTokens >= MEANT_FOR_THINKING) return false;
    const next = tried === THINKING.untouched && this.effort === 'auto' ? THINKING.off : THINKING.roomy;
    transport.learnt.thinking = Math.max(transport.learnt.thinking, next);
    transport.note(
      next === THINKING.off
        ? 'The model used up its reply on thinking, so it is asked not to think; set a reasoning effort to let it.'
        : 'The model needs room to think, so a reply may take 8,192 tokens more.',
    );
    return true;
  }

  private payload({ messages, maxTokens, temperature, repeat }: Completion, more: object): Record<string, unknown> {
    const { refused, thinking } = this.transport.learnt;
    const limit = refused.has('max_tokens') ? 'max_completion_tokens' : 'max_tokens';
    const { replyTokens } = this.transport.setup;
    const short = replyTokens < MEANT_FOR_THINKING;
    const effort = this.effort === 'auto' && short && thinking !== THINKING.untouched ? 'none' : this.effort;
    const fields = {
      model: this.name,
      messages,
      [limit]: Math.max(maxTokens, replyTokens) + (short && thinking === THINKING.roomy ? ROOM_TO_THINK : 0),
      temperature,
      seed: repeat,
      ...(effort !== 'auto' && { reasoning_effort: effort }),
      // llama.cpp and vLLM leave thinking to the chat template.
      ...(effort === 'none' && { chat_template_kwargs: { enable_thinking: false } }),
      ...more,
    };
    return Object.fromEntries(Object.entries(fields).filter(([name]) => !refused.has(name.replace('top_', ''))));
  }

  /** A fault of this one request is its own. One that every request would meet stops the work. */
  private failure(outcome: Outcome, input: string): Failure {
    const { status, message, mentions } = outcome;
    const { transport } = this;
    const said = excerpt(message());
    const stop = (sentence: string): never => transport.halt(new Unavailable(sentence));
    if (status < 500 && status !== 401 && mentions(NO_SUCH_MODEL) && !mentions(/context|tokens/i))
      stop(`The server has no model named "${this.name}" (${said}).`);
    // A key that has worked is hardly the cause of a lone 403: a firewall took against this input.
    const lone =
      status === 403 && transport.learnt.chats && transport.learnt.oddInputs.add(input).size < FAILURES_IN_A_ROW;
    if (status === 401 || (status === 403 && !lone) || (status === 400 && mentions(BAD_KEY)))
      stop(this.keyProblem(outcome));
    if (status === 404 || status === 405) {
      const hint = transport.address.includes('/deployments/')
        ? 'Azure needs the ?api-version= of the deployment’s address'
        : 'the address usually ends in /v1';
      stop(`${transport.address} has no chat completions (${said}); ${hint}.`);
    }
    return { problem: status <= 0 ? message() : `the server answered ${status}: ${said}` };
  }
}
