/** A bare number is how tables name their annotators. */
const PERSON =
  /^\d+$|(?<![a-z])(you|persons?|people|humans?|annotators?|raters?|labell?ers?|physicians?|experts?)(?![a-z])/i;

/** A file does not say which of its judges are people, so their names are all there is to go by. */
export const namesPerson = (judge: string): boolean => PERSON.test(judge);
