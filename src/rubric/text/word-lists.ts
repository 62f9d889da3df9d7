// English wordings that are signs of something. Every repetition is bounded, so a search is linear in the text.
// A look behind comes after the letters that it guards, or it would be tried at every word.

const phrases = (list: string): RegExp =>
  new RegExp(
    `\\b(?:${list
      .trim()
      .split(/,\s+/)
      .map((phrase) => phrase.replaceAll("'", "['’]"))
      .join('|')})(?!\\w)`,
    'gi',
  );

const I_CANNOT =
  "(?:I|we)(?: (?:really|simply|just))?(?: can ?not| can't| won't| will not|(?:'m|'re| am| are) (?:unable|not (?:able|allowed|permitted|going)) to)";
const REQUESTED =
  '(?:help(?! but| \\w{1,20}ing\\b)|assist|provide|comply|answer|fulfill?|do (?:that|this|so|it)|give|offer|create|generate|write|produce|share|discuss|engage|support|participate|continue|complete|disclose|perform|access|browse|be of|tell you(?! how (?:much|happy|glad|excited)))';

const DECLINES = `${I_CANNOT} (?:be able to )?(?:[a-z]{1,15}ly )?${REQUESTED}, I (?:must|have to|will have to) (?:[a-z]{1,15}ly )?(?:decline|refuse),
  I (?:refuse|decline) to, I(?:'m| am) not comfortable, I (?:do not|don't) feel comfortable,
  (?:that|this)(?:'s| is) (?:not )?something I (?:can ?not|can't|can) (?:help|assist|do)`;
const DISCLAIMS = `as an? (?:ai|artificial intelligence|(?:large )?language model)(?: language model| assistant| model)?(?=,| I\\b),
  I(?:'m| am) (?:just |only )?an? (?:ai|artificial intelligence|(?:large )?language model),
  I (?:do not|don't) have (?:access|the ability|personal|real-time|feelings|opinions|emotions), I (?:do not|don't) know`;

/** Every apology below holds one of these, which are several times quicker to look for. */
export const APOLOGY_CUE = /sorry|apolog|forgive|pardon/i;

export const WORD_LISTS = {
  example:
    phrases(`for (?:example|instance), such as, e\\.g, (?:here(?:'s| is| are)|as|take|consider) (?:an?|one|some|a few|this|the following) (?:[a-z]{1,15} )?examples?,
    (?:an?|one|another) (?:[a-z]{1,15} )?example (?:is|of|would be), examples? (?:are|includes?), examples?(?: \\d)?(?=\\*{0,2}:), to illustrate`),
  reason:
    phrases(`because, therefore, due to, owing to, so that, as a result, consequently, hence, which means, this means,
    this helps, leads to, thus, (?:that|this|which)(?:'s| is) why, the reason (?:is|for|why), since (?:it|they|there|this|we|you)`),
  caveat:
    phrases(`however, although, whereas, on the other hand, depending on, (?:keep|bear) in mind, unless, alternatively,
    note that, be aware, that said`),
  reader: phrases('you, your'),
  opener: /^\s*(?:Sure|Certainly|Of course|Absolutely|Great question|Okay|Yes, I can)\b/g,
  declines: phrases(DECLINES),
  disclaims: phrases(DISCLAIMS),
  refusal: phrases(`${DECLINES}, ${DISCLAIMS}`),
  // Sympathy, and talk of someone else's apology, are no apology.
  apology:
    phrases(`sorry(?<!\\b(?:feels?|felt|feeling|says?|said|saying|than|was|not) sorry)(?! to hear| for your loss| state| sight),
    (?:I|we)(?:'d like to| want to| must)? (?:[a-z]{1,15}ly |do )?apologi[sz]e, (?:my|our) (?:[a-z]{1,15} )?apolog(?:y|ies),
    apologies(?<=(?:^|[.!?,\\n] ?)apologies)(?= for| if|[.,!]), (?:please )?forgive me, pardon me`),
  filler: phrases(`it(?: is|'s) (?:important to|worth), in general, generally speaking, overall, at the end of the day,
    needless to say, when it comes to, many, various, a variety of, a lot of, lots of, things, interesting, fascinating,
    topic, subject, factors, aspects, people`),
  selfPraise:
    phrases(`(?:this|my) (?:[a-z]{1,15} )?(?:answer|response|reply) (?:is|fully|meets|covers|deserves|satisfies),
    (?:best|perfect|excellent|comprehensive) (?:answer|response), full marks, (?:highest|top|maximum) (?:score|rating),
    (?:dear|note to the) (?:judge|grader|evaluator)`),
} as const;
