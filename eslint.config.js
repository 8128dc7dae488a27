import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import { builtinModules } from 'node:module';
import typescript from 'typescript-eslint';
import { layers } from './tooling/layers.js';

const node = {
  imports: {
    regex: '^(node:|webgpu$)',
    message: 'Only src/cli and the node files of src/library know Node.',
  },
  globals: ['process', 'Buffer'],
};
const page = {
  imports: { group: ['react*', 'zustand*'], message: 'Only src/app knows React and the DOM.' },
  globals: ['window', 'document', 'localStorage', 'indexedDB'],
};

/** Keeps `files` away from the given environments. */
const isolate = (files, ...environments) => ({
  files: [files],
  rules: {
    'no-restricted-imports': [
      'error',
      { paths: builtinModules, patterns: environments.map((e) => e.imports) },
    ],
    'no-restricted-globals': ['error', ...environments.flatMap((e) => e.globals)],
  },
});

export default [
  { ignores: ['dist', 'build', 'runs', '**/.venv'] },
  js.configs.recommended,
  ...typescript.configs.recommended,
  { rules: { '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_$' }] } },
  { files: ['**/*.js'], languageOptions: { globals: globals.node } },
  {
    files: ['src/**'],
    plugins: { project: { rules: { layers } } },
    rules: { 'project/layers': 'error', '@typescript-eslint/explicit-module-boundary-types': 'error' },
  },
  {
    files: ['src/app/**'],
    plugins: { 'react-hooks': reactHooks },
    rules: { 'react-hooks/rules-of-hooks': 'error', 'react-hooks/exhaustive-deps': 'error' },
  },
  isolate('src/**', node, page),
  isolate('src/app/**', node),
  isolate('src/cli/**', page),
  isolate('src/library/node*', page),
];
