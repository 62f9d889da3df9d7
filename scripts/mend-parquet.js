// hyparquet trusts a run's length. In a damaged file one can be billions, and the reader then spins for a long time.
const LOOP = 'readRle(reader, count, width, output, seen)\n';

/** A Vite plugin that keeps a run within its page. */
export const mendParquet = {
  name: 'mend-parquet',
  transform: {
    filter: { id: /hyparquet[\\/]src[\\/]encoding\.js/ },
    handler(code) {
      if (!code.includes(LOOP)) throw new Error('hyparquet has changed: see whether it still needs mend-parquet.js.');
      return code.replace(LOOP, LOOP.replace('count', 'Math.min(count, output.length - seen)'));
    },
  },
};
