export const STARTER = {
  title: 'Starter set',
  about:
    'Everyday questions whose answers are composed from key points, wrong claims and filler, so that their quality is known.',
  credit: 'Model-written for Rubric Lab, and not fact-checked by a person.',
};
