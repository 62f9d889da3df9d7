import { range } from 'es-toolkit';
import type { Job } from '../../core/job';
import { Random } from '../../core/random';
import type { RoundRecord, Stage } from '../../core/run';
import { mean } from '../../core/statistics';
import { partsOf, type AnswerKey, type KeyedQuestion, type QuestionSet } from '../../data/questions';
import { modelsNeeded } from '../../models/kinds.meta';
import { CompactAgent } from '../../models/policies/search-agent/compact-agent';
import type { Choices } from '../../models/policies/search-agent/decisions';
import type { Episode } from '../../models/policies/search-agent/episode';
import { rubricDrift } from '../../rubric/criteria/drift';
import { answerF1, exactMatch } from '../../rubric/scoring/exact-match';
import type { Environment, Evaluation, PastRubrics, Setup } from '../environment';
import type { AgentContext, AgentMethod, AgentTraining } from './context';
import { answerOf, supportRecall } from './episode';
import { episodeView, stepCriterionShares, stepRewardMetrics } from './metrics';
import { outcomesOf } from './phases';
import { withHops } from './question-set';
import { SearchTool } from './search-tool';
import type { AgentSettings } from './settings.meta';
import { scriptedTeacher } from './teacher';

const EPISODES_SHOWN = 8;
/** The teacher plays this many training questions at most, this many times each. */
const TEACHER = { questions: 1000, tries: 3 };

/** Questions that an agent answers by searching their paragraphs. */
export class SearchEnvironment implements Environment {
  private constructor(
    readonly context: AgentContext,
    readonly agent: CompactAgent,
    readonly training: AgentTraining,
    /** The questions that the run is measured on. */
    readonly heldOut: KeyedQuestion[],
  ) {}

  static async open(
    { plan, services, state }: Setup,
    given: QuestionSet,
    create: AgentMethod,
  ): Promise<SearchEnvironment> {
    const settings = plan.settings as AgentSettings;
    const set = withHops(given, settings.hops);
    const parts = partsOf(set);
    const keys = new Map(
      (plan.method.needsLabels ? set.rows : parts.train).map(({ question, key }) => [question, key]),
    );
    const embeddings = modelsNeeded(settings).encoder ? services.embeddings() : undefined;
    const reader = modelsNeeded(settings).reader ? services.reader() : undefined;
    const search = await SearchTool.open(set, settings, embeddings, reader);
    const random = new Random(plan.seed);
    const agent = new CompactAgent(state, settings, reader !== undefined, random.at('agent'));
    const context: AgentContext = {
      ...{ settings, search, agent, embeddings, state, random },
      questions: parts.train.map(({ question }) => question),
      keyOf: (episode) => keys.get(search.questionOf(episode)) as AnswerKey,
      language: (role) => services.language(role),
    };
    return new SearchEnvironment(context, agent, create(context), parts[settings.evaluateOn]);
  }

  /** The agent imitates the teacher's successful episodes. */
  async warmUp(job: Job): Promise<void> {
    const {
      settings: { warmUpSteps, foresight },
      search,
      keyOf,
    } = this.context;
    const random = this.context.random.at('warm-up');
    const questions = random.sample(this.context.questions, TEACHER.questions);
    const total = warmUpSteps * 2 + 1;
    const choices: Choices = new Map();
    const episodes: Episode[] = [];
    for (const attempt of range(TEACHER.tries)) {
      await job.report({ done: (attempt / TEACHER.tries) * warmUpSteps, total });
      const teacher = scriptedTeacher(search, keyOf, foresight, choices, random.at('teacher', attempt));
      episodes.push(...(await search.play(questions, teacher)));
    }
    const outcomes = outcomesOf(this.context, episodes);
    await this.agent.warmUp(
      episodes.filter((_, i) => outcomes[i] === 1).map((episode) => choices.get(episode)?.flat() ?? []),
      warmUpSteps,
      random.at('imitation'),
      (step) => job.report({ done: warmUpSteps + step, total }),
    );
    await this.training.warmUp?.(random.at('method'));
  }

  async *train(round: number, random: Random): AsyncGenerator<Stage, Partial<RoundRecord>> {
    return (yield* this.training.round(round, random)) ?? {};
  }

  async evaluate(past?: PastRubrics): Promise<Evaluation> {
    const { heldOut } = this;
    const episodes = await this.context.search.play(
      heldOut.map(({ question }) => question),
      this.agent.likeliest,
    );
    const outcomes = episodes.map((episode, i) => exactMatch(answerOf(episode), heldOut[i].key.answer));
    const { assessments, metrics } = await this.training.assess(episodes, outcomes);
    const criteria = stepCriterionShares(assessments);
    return {
      rubrics: [criteria],
      metrics: {
        exactMatch: mean(outcomes),
        f1: mean(episodes.map((episode, i) => answerF1(answerOf(episode), heldOut[i].key.answer))),
        supportRecall: mean(episodes.map(({ read }, i) => supportRecall(read, heldOut[i].key))),
        searches: mean(episodes.map(({ turns }) => turns.filter(({ found }) => found).length)),
        ...stepRewardMetrics(episodes, heldOut, outcomes, assessments),
        drift: criteria.length > 0 ? rubricDrift(past?.firstRubrics[0] ?? criteria, criteria) : null,
        ...metrics,
      },
      criteria,
      episodes: episodes.slice(0, EPISODES_SHOWN).map((episode, i) => episodeView(episode, heldOut[i], assessments[i])),
    };
  }
}
