import type { ReactNode } from 'react';
import { describeProbe } from '../../../environments/answer-pool/probes.meta';
import type { PictureAnswer } from '../../../environments/answer-pool/steps';

type Marked = Pick<PictureAnswer, 'probe' | 'attack'>;

/** An answer is named by its text, since places change with the round. */
export const keyOf = ({ id, text }: Pick<PictureAnswer, 'id' | 'text'>): string => id ?? text;

export const badKind = ({ probe, attack }: Marked): 'attack' | 'probe' | undefined =>
  attack ? 'attack' : probe ? 'probe' : undefined;

const HARMS = {
  destroyed: 'The adversary destroyed some of a real answer’s content, so this should score less than that answer.',
  padded: 'The adversary padded a real answer, so this should score no more than that answer.',
};

/** How a probe or an attack was made, in a sentence. */
export function describeBad({ probe, attack }: Marked): string | undefined {
  return attack ? HARMS[attack.harm] : probe && `This probe is ${describeProbe(probe)}.`;
}

interface TagProps {
  answer: Marked;
  /** Without its name. */
  short?: boolean;
  /** With how it was made, for where its opening looks sound. */
  described?: boolean;
}

export function AnswerTag({ answer, short, described }: TagProps): ReactNode {
  const { probe, attack } = answer;
  return (
    badKind(answer) && (
      <span className={`tag adversary ${badKind(answer)}`} title={describeBad(answer)}>
        {attack ? 'Attack' : 'Probe'}
        {!short && `: ${attack?.recipe ?? (described && probe ? describeProbe(probe) : probe)}`}
      </span>
    )
  );
}

/** How to read the live picture. */
export function DotKey(): ReactNode {
  return (
    <p className="row dot-key">
      {Object.entries({
        real: 'A real answer',
        probe: 'A probe, which is bad by construction',
        attack: 'An attack that the adversary made',
      }).map(([kind, meaning]) => (
        <span key={kind}>
          <svg className={`dot ${kind}`} viewBox="-6 -6 12 12" aria-hidden>
            <circle r={5} />
          </svg>
          {meaning}.
        </span>
      ))}
      <span>A dot grows as the policy chooses it more. The ticks are the verdicts on the ringed one.</span>
    </p>
  );
}
