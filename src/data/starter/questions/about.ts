export const STARTER_QUESTIONS = {
  title: 'Starter questions',
  about:
    'Questions that each need two of their ten paragraphs, from the gazetteer of an invented country. The setting “Hops” builds longer chains.',
  credit: 'Model-written for Rubric Lab. Nothing in it is real.',
};
