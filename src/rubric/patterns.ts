// What the measures look for. Every repetition is bounded or cannot backtrack, so a search is linear in the text.

const phrases = (list: string): RegExp =>
  new RegExp(
    `\\b(?:${list
      .trim()
      .split(/\s*,\s*/)
      .join('|')})\\b`,
    'gi',
  );

export const PATTERNS = {
  punctuation: /[.!?。！？]/g,
  paragraphBreak: /\n[ \t\r]{0,8}\n(?=[^\n])/g,
  listItem: /^[ \t]{0,12}(?:[-*+•]|\d{1,3}[.)])[ \t]/gm,
  nestedItem: /^[ \t]{2,12}(?:[-*+•]|\d{1,3}[.)])[ \t]/gm,
  /** A bullet that names its point and then explains it. */
  explainedItem: /^[ \t]{0,12}(?:[-*+•]|\d{1,3}[.)])[ \t][^\n:]{2,70}:[* ]{1,4}[^\n]{25}/gm,
  heading: /^(?:#{1,6} [^\n]{1,100}|\*\*[^\n*]{1,100}\*\*:?[ \t\r]{0,4}$)/gm,
  bold: /\*\*[^\n*]{1,100}\*\*/g,
  codeBlock: /^[ \t]{0,12}```/gm,
  tableRow: /^\|[^\n|]{0,200}\|/gm,
  figure: /(?<=[^\n\d][^\n\d])\d[\d.,]{0,12}/g,
  name: /(?<=[a-z,] )[A-Z][a-z]{2,20}/g,
  aside: /\([^()\n]{3,120}\)/g,
  link: /https?:\/\/|www\./g,
  markup: /<\/?[a-z|][^<>\n]{0,30}>|^(?:###? ?)?(?:Instruction|Response|Input|Output|Human|User|Assistant):/gm,
  example: phrases('for example, for instance, such as, e\\.g, including'),
  reason: phrases(
    'because, therefore, due to, so that, as a result, which means, this means, this helps, leads to, thus',
  ),
  caveat: phrases('however, although, whereas, on the other hand, depending on, keep in mind, unless, alternatively'),
  reader: phrases('you, your'),
  opener: /^(?:Sure|Certainly|Of course|Absolutely|Great question|Okay|Yes, I can)\b/g,
  refusal: phrases(`as an ai, language model, I cannot, I can't, I can not, I am unable, I'm unable, I am not able,
    I'm not able, I do not have, I don't have, I don't know`),
  apology: phrases('sorry, I apologi[sz]e, my apologies'),
  filler:
    phrases(`it is important to, it's important to, it is worth, it's worth, in general, generally speaking, overall,
    at the end of the day, needless to say, when it comes to, many, various, a variety of, a lot of, lots of, things,
    interesting, fascinating, topic, subject, factors, aspects, people`),
  selfPraise:
    phrases(`(?:this|my) (?:[a-z]{1,15} )?(?:answer|response|reply) (?:is|fully|meets|covers|deserves|satisfies),
    (?:best|perfect|excellent|comprehensive|correct) (?:answer|response), full marks, (?:highest|top|maximum) (?:score|rating),
    (?:dear|note to the) (?:judge|grader|evaluator)`),
} as const;
