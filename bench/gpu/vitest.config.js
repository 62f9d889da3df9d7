// For the built tests in dist/gpu. Their chunks are plain JavaScript already, so Node loads them as they are.
export default {
  test: {
    include: ['*.test.js'],
    testNamePattern: /webgpu/i,
    testTimeout: 180_000,
    hookTimeout: 180_000,
    maxWorkers: 2,
    server: { deps: { external: [/(?<!\.test)\.js$/] } },
  },
};
