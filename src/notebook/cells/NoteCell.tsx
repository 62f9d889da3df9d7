import type { ReactNode } from 'react';

export function NoteCell({ title, paragraphs }: { title: string; paragraphs: string[] }): ReactNode {
  return (
    <section className="note prose">
      <h2>{title}</h2>
      {paragraphs.map((paragraph) => (
        <p key={paragraph}>{paragraph}</p>
      ))}
    </section>
  );
}
