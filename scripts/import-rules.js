// ESLint rules for the architecture. Those of eslint-plugin-import pass over imports of types, which tie files together too.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import ts from 'typescript';

// Imports point down this list. The notebook also starts the workers.
const LAYERS =
  'cli notebook workers benchmark storage analysis engine methods environments models data rubric compute core'.split(
    ' ',
  );
// Outside these, only a file named *.meta.ts is known to hold no tensor code.
const PLAIN = ['notebook', 'data', 'rubric', 'core'];

const layerOf = (file) =>
  relative('.', file)
    .split(sep)
    .find((name) => name !== 'src');
const isPlain = (file) => PLAIN.includes(layerOf(file)) || /(\.meta|workers.connection)(\.ts)?$/.test(file);

function layerProblem(from, source, onlyTypes) {
  const target = source.startsWith('.') && resolve(dirname(from), source);
  const [layer, imported] = [layerOf(from), target && layerOf(target)];
  const depth = LAYERS.indexOf(layer);
  if (LAYERS.slice(0, Math.max(depth, 0)).includes(imported) || (layer === 'cli' && imported === 'notebook'))
    return `${layer}/ may import only the layers below it.`;
  if (layer === 'methods' && source.endsWith('answer-pool/split'))
    return 'Labels reach a method only through its context.';
  if (depth > LAYERS.indexOf('workers') && /^(react|zustand|node:)/.test(source))
    return 'Below the front ends there is no React and no Node.';
  if (
    isPlain(from) &&
    !onlyTypes &&
    (LAYERS.includes(imported) ? !isPlain(target) : /^(@tensorflow|typegpu)/.test(source))
  )
    return 'The page loads this file, so it may import no tensor code: import a *.meta.ts file, or only types.';
}

const fileOf = (from, source) =>
  source.startsWith('.') && ['.ts', '.tsx'].map((end) => resolve(dirname(from), source + end)).find(existsSync);

const read = new Map();
function importsOf(file) {
  if (!read.has(file)) {
    const { importedFiles } = ts.preProcessFile(readFileSync(file, 'utf8'));
    read.set(
      file,
      importedFiles.flatMap(({ fileName }) => fileOf(file, fileName) || []),
    );
  }
  return read.get(file);
}

/** The shortest chain of imports from one file to another. */
function chain(from, to) {
  const chains = new Map([[from, [from]]]);
  for (const [file, path] of chains)
    for (const next of importsOf(file)) if (!chains.has(next)) chains.set(next, [...path, next]);
  return chains.get(to);
}

function cycleProblem(from, source) {
  const target = fileOf(from, source);
  const cycle = target && chain(target, from);
  return cycle && `Import cycle: ${cycle.map((file) => relative('.', file)).join(' → ')}`;
}

const rule = (problem) => ({
  create: (context) => ({
    ':matches(ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration) > Literal.source'(
      node,
    ) {
      const { importKind, exportKind } = node.parent;
      const message = problem(context.filename, node.value, (importKind ?? exportKind) === 'type');
      if (message) context.report({ node, message });
    },
  }),
});

export const importRules = { rules: { layers: rule(layerProblem), 'no-cycle': rule(cycleProblem) } };
