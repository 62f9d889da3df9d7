/** Settles once the next frame has been drawn. */
export const painted = (): Promise<unknown> => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
