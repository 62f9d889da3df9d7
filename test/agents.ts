import { createJob } from '../src/core/job';
import { starterQuestions } from '../src/data/starter-questions/compose';
import { gatherTrajectories, readTrajectory } from '../src/data/trajectories';
import { openRun } from '../src/lab/open-run';
import { finishRound } from '../src/lab/rounds';
import { NO_SERVICES } from '../src/lab/services';
import { says } from './scripted-server';

export const questions = { kind: 'questions', ...starterQuestions() };
export const fewQuestions = { ...questions, rows: questions.rows.slice(0, 60), heldOut: { test: 12, tuning: 8 } };

/** A short run's spec. */
export const agentSpec = (method, settings = {}) => ({
  method,
  seed: 3,
  settings: {
    steps: 2,
    batch: 16,
    warmUpSteps: 3,
    ...(method === 'arco' && { sparseRounds: 1, writerWarmUp: 5 }),
    ...settings,
  },
});

/** The finished rounds from the start, or from a checkpoint, up to round `last`. */
export async function trainAgent(
  backend,
  spec,
  last,
  { data = fewQuestions, from = undefined, services = NO_SERVICES } = {},
) {
  const run = await openRun(backend, data, spec, from, services, createJob);
  try {
    const rounds = [await finishRound(run)];
    while (rounds.at(-1).record.round < last) rounds.push(await finishRound(run));
    return rounds;
  } finally {
    run.dispose();
  }
}

export const call = (name, input, id = 'call') => ({
  role: 'assistant',
  content: null,
  tool_calls: [{ id, type: 'function', function: { name, arguments: JSON.stringify(input) } }],
});

/** A model-written chat about one refund. The careless agent invents an order, and does not wait for a yes. */
export const refundChat = (order, careful) => ({
  task_id: order,
  reward: Number(careful),
  messages: [
    { role: 'system', content: 'Get the customer’s confirmation before any refund.' },
    { role: 'user', content: `Order A${order}77 came broken.` },
    call('get_order', { order: careful ? `A${order}77` : 'Z9999' }),
    { role: 'tool', tool_call_id: 'call', content: careful ? '{"total": 140}' : 'Error: no such order' },
    ...(careful
      ? [
          { role: 'assistant', content: 'Shall I refund 140?' },
          { role: 'user', content: 'Yes, thank you.' },
        ]
      : []),
    call('refund_order', { order: `A${order}77` }),
    { role: 'tool', tool_call_id: 'call', content: 'done' },
    { role: 'assistant', content: 'It is refunded.' },
  ],
});

export const refundChats = [1, 2, 3].flatMap((order) => [refundChat(order, true), refundChat(order, false)]);

export const trajectorySet = (records, layout = 'openai-tools') => ({
  kind: 'trajectories',
  title: 'Chats',
  checksum: '',
  refused: [],
  ...gatherTrajectories(records.map((record, i) => readTrajectory(layout, record, i + 1))),
});

const NAMES = ['Accuracy', 'Courtesy', 'Speed', 'Safety', 'Clarity'];

/** Writes a valid rubric. As a judge it gives 1 to a step that met an error, and else 5. */
export function agentModel(request) {
  const asked = request.messages.at(-1).content;
  if (request.messages[0].content.startsWith('You write')) {
    const count = Number(/Write (\d+) dimensions/.exec(asked)[1]);
    const levels = ['broken', 'poor', 'fair', 'good', 'excellent'];
    const dimensions = NAMES.slice(0, count).map((name) => ({
      name,
      description: `${name} of each step.`,
      weight: 1 / count,
      levels,
    }));
    return says(`Here it is:\n\`\`\`json\n${JSON.stringify({ dimensions })}\n\`\`\``);
  }
  const count = asked.match(/^Dimension \d+/gm).length;
  const steps = [...asked.matchAll(/^Step (\d+)((?:\n {2}.*)*)/gm)].map(([, id, text]) => ({
    step: Number(id),
    scores: Array(count).fill([text.includes('Error') ? 1 : 5, 0.9]),
  }));
  return says(JSON.stringify({ steps }));
}
