import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import tseslint from 'typescript-eslint';

// Imports point down this list. The two faces and the workers stand above it.
const LAYERS = ['lab', 'methods', 'models', 'data', 'compute', 'rubric', 'core'];
const FACES = ['notebook', 'cli'];

const folders = (names, message, more) => ({ regex: `^\\.\\./(.*/)?(${names.join('|')})/`, message, ...more });
const restrict = (files, patterns) => ({
  files,
  ignores: ['**/*.test.ts'],
  rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
});

const layerRules = LAYERS.map((layer, depth) =>
  restrict(
    [`src/${layer}/**`],
    [
      folders([...FACES, 'workers', ...LAYERS.slice(0, depth)], `${layer}/ may import only the layers below it.`),
      { regex: '^(react|recharts|zustand|node:)', message: 'Below the faces there is no React and no Node.' },
    ],
  ),
);

export default tseslint.config(
  { ignores: ['dist', '.cache', 'test-results', 'playwright-report'] },
  js.configs.recommended,
  tseslint.configs.strict,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ['{src,workers,bench}/**/*.{ts,tsx}'],
    ignores: ['**/*.test.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': 'error',
    },
  },
  { files: ['src/notebook/**'], ...reactHooks.configs.flat.recommended },
  ...layerRules,
  {
    files: LAYERS.map((layer) => `src/${layer}/**`),
    ignores: ['**/*.test.ts'],
    rules: {
      'no-restricted-globals': ['error', 'window', 'document', 'localStorage', 'indexedDB', 'fetch', 'process'],
    },
  },
  restrict(
    ['src/notebook/**'],
    [
      folders(['cli'], 'Nothing imports a face.'),
      folders(['compute', 'models', 'lab', 'workers(?!/connection$)'], "The page's thread does no training.", {
        allowTypeImports: true,
      }),
    ],
  ),
  restrict(['src/cli/**'], [folders(['notebook'], 'Nothing imports a face.')]),
  restrict(['workers/**'], [folders(FACES, 'Nothing imports a face.')]),
);
