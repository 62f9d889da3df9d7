import { expect, test } from '@playwright/test';
import { workbook } from '../test/workbook';
import { button, expectAccessible, fillAndLeave, region } from './page';

test('the mapper asks without an error, and rubrics in rows replace the lesson’s example', async ({ page }) => {
  const upload = (name, content) =>
    page.getByLabel('Choose a file').setInputFiles({ name, mimeType: '', buffer: Buffer.from(content) });
  const [mapper, summary] = [region(page, 'Column mapper'), page.getByTestId('pool-summary')];
  await page.goto('#/check');
  await page.getByRole('radio', { name: 'Your file' }).check();

  const votes = ['Gauche', 'Droite', 'Pareil', 'Guache'].map((vote, i) => [`q${i}`, 'x', 'y', vote, 'k']);
  await upload('votes.xlsx', workbook({ Notes: [['A long remark. '.repeat(20)]], Votes: votes }));
  await fillAndLeave(mapper, { Sheet: 'Votes' });
  await expect(mapper.getByLabel('Header row')).toContainText('Row 4');
  await expect(page.getByRole('alert')).toHaveCount(0);
  await fillAndLeave(mapper, { 'Header row': '1' });
  await expect(mapper.getByLabel('Prompt', { exact: true })).toContainText('q0: q1');
  await fillAndLeave(mapper, { 'Header row': 'none' });
  await expect(mapper.getByLabel('Prompt', { exact: true })).toContainText('column_1: q0');
  await mapper.getByRole('radio', { name: 'Two answers and a winner' }).check();
  await fillAndLeave(mapper, {
    Prompt: 'column_1',
    'Answer A': 'column_2',
    'Answer B': 'column_3',
    Winner: 'column_4',
  });
  await fillAndLeave(mapper, {
    'Meaning of Gauche': 'aWins',
    'Meaning of Droite': 'bWins',
    'Meaning of Pareil': 'tie',
  });
  await expect(mapper).toContainText(/no meaning are refused: 1.*Columns not used: column_5/s);
  await expectAccessible(page);
  await button(page, 'Read the file this way').click();
  await expect(summary).toContainText(/4 rows read, 3 kept.*not “Notes”.*Tied pairs.*1 of 3.*not used: column_5/s);

  await upload('labels.csv', 'prompt,answer,label\nQ,x,keen\nQ,y,dull');
  await fillAndLeave(mapper, { 'Meaning of keen': '1', 'Meaning of dull': '0' });
  await expect(mapper).toContainText('2 of 2 x');
  await button(page, 'Read the file this way').click();
  await expect(summary).toContainText('2 answers, 2 labelled');

  const rubrics = [{ criterion: 'Has a list', points: 2 }];
  await upload('ruled.jsonl', JSON.stringify({ prompt: 'Q', completion: 'A', rubrics }));
  await expect(region(page, 'Without training')).toContainText(/1 of 1 criterion.*ruled.jsonl/);
  await page.getByRole('radio', { name: 'Starter set' }).check();
  await expect(page.getByLabel('Criterion 1', { exact: true })).toHaveValue('Is under 150 words');
});

test('verdicts in one file join their texts in another, once the mapper has their scale', async ({ page }) => {
  const file = (name, content) => ({ name, mimeType: '', buffer: Buffer.from(content) });
  const [mapper, summary] = [region(page, 'Column mapper'), page.getByTestId('pool-summary')];
  await page.goto('#/check');
  await page.getByRole('radio', { name: 'Your file' }).check();
  await page
    .getByLabel('Choose a file')
    .setInputFiles([
      file('ratings.csv', 'text_id,rater,Is clear,Is kind,minutes\na,r1,4,0,3\na,r2,3,2,9\nb,r1,1,2,4'),
      file(
        'texts.jsonl',
        ['a', 'b'].map((id) => JSON.stringify({ id, step: 5, prompt: 'Why?', reply: id })).join('\n'),
      ),
    ]);
  await expect(mapper).toContainText('say what their scale is');
  await mapper.getByRole('group', { name: 'Verdict' }).getByLabel('minutes').uncheck();
  await expect(mapper).toContainText('The verdicts run from 0 to 4');
  await fillAndLeave(mapper, { Scale: '1-5 0' });
  await expect(mapper).toContainText(/step 5 a.*4 of 5 Is clear by r1.*Columns not used: minutes/s);
  await expectAccessible(page);
  await button(page, 'Read the file this way').click();
  await expect(summary).toContainText(/2 answers.*5 verdicts.*text_id of ratings.csv to id of texts.jsonl/s);
});
