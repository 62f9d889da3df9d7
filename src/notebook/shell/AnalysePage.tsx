import { FolderDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { byteSize } from '../../core/format';
import { CATALOG, setBytes } from '../../data/catalog/catalog';
import { DATA_SETS, isPublic } from '../../data/sources';
import { ActivityBar } from '../controls/ActivityBar';
import { FilePicker } from '../controls/DropZone';
import { filesOfFolder } from '../controls/picked-files';
import { useActivity } from '../controls/useActivity';
import { analyseFiles, analyseSet } from './analyse';

const OFFERS = [
  {
    brought: 'Answers with verdicts',
    question: 'Which criteria are wasted?',
    answer:
      'See the criteria that no answer meets or every answer does, and the share of the judge’s calls that gave no training signal.',
  },
  {
    brought: 'A training run',
    question: 'Is the reward being gamed?',
    answer: 'Follow the reward, the reference and each criterion by step, and open the rollouts behind any point.',
  },
  {
    brought: 'Several judges',
    question: 'Can the judge be trusted?',
    answer: 'Compare a judge with people or another model, criterion by criterion, and go through their disagreements.',
  },
  {
    brought: 'Only a rubric',
    question: 'Will it keep teaching?',
    answer:
      'Train a small policy against it on built-in answers, and see whether it saturates or rewards a cheap trick.',
  },
];

const EXAMPLES = ['trl-run', 'healthbench-hard', 'llm-rubric'] as const;

export default function AnalysePage(): ReactNode {
  const [activity, start] = useActivity();
  const onFiles = (files: File[]): void => start(() => analyseFiles(files));
  return (
    <main className="gallery">
      <title>Analyse my run or rubric · Rubric Lab</title>
      <div className="opening">
        <h1>Analyse my run or rubric</h1>
        <p>
          Open the logs of a training run or an evaluation, or a rubric alone. Your files stay in this browser, and no
          model is called.
        </p>
      </div>
      <section className="door" aria-label="Your files">
        <FolderDown />
        <h2>Drop files or a folder anywhere on this page</h2>
        <p className="quiet">
          HealthBench reports, logs from TRL, verl, promptfoo, Inspect or verifiers, a table of verdicts, rollouts, or a
          list of criteria.
        </p>
        <div className="row">
          <FilePicker label="Choose files" multiple onFiles={onFiles} />
          <FilePicker label="Choose a folder" folder onFiles={(files) => onFiles(filesOfFolder(files))} />
        </div>
        <ActivityBar activity={activity} describe={() => 'Opening…'} />
      </section>
      <ul className="offers">
        {OFFERS.map(({ brought, question, answer }) => (
          <li key={brought}>
            <span className="kind">{brought}</span>
            <h3>{question}</h3>
            <p className="quiet">{answer}</p>
          </li>
        ))}
      </ul>
      <p className="row examples">
        <span className="quiet">No files at hand? Try one of these:</span>
        {EXAMPLES.map((name) => (
          <button key={name} type="button" onClick={() => start(() => analyseSet(name, DATA_SETS[name].title))}>
            {DATA_SETS[name].title}{' '}
            <span className="quiet">{isPublic(name) ? byteSize(setBytes(CATALOG[name])) : 'no download'}</span>
          </button>
        ))}
      </p>
    </main>
  );
}
