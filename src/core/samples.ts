/** What a language policy wrote for one test prompt in one round. */
export interface SampleView {
  prompt: string;
  criteria: [text: string, weight: number][];
  answers: {
    text: string;
    score: number | null;
    /** By the held-out check. */
    quality: number | null;
    /** For each criterion. */
    verdicts: (number | null)[];
  }[];
}

/** A group of texts that a language model is in the middle of writing. */
export interface Drafts {
  prompt: string;
  texts: string[];
}
