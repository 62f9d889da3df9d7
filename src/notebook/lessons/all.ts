import type { Lesson } from './lesson';

/** A first visit opens on the first. */
export const LESSONS = Object.values(import.meta.glob<Lesson>('./*.lesson.ts', { eager: true, import: 'lesson' })).sort(
  (a, b) => a.order - b.order,
);
