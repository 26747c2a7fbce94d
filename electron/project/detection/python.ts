import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { findPoetryEnvironment } from './poetry.ts';
import { quoteArgument, type Detected, type Ecosystem, type Project } from './project.ts';
import { detectUv } from './uv.ts';

const PYTHON_CONFIG = /^(pyproject\.toml|setup\.cfg|tox\.ini|pytest\.ini|requirements.*\.txt)$/;
const PYTEST_FILE = /^(\.?pytest\.(ini|toml)|conftest\.py|test_.*\.py|.*_test\.py)$/;

/** A workspace has no virtual environment of its own, so it borrows the checkout's. */
async function findInterpreter(project: Project, platform: string): Promise<string> {
  const isWindows = platform === 'win32';
  const listLocalEnvironments = (root: string): string[] => [join(root, '.venv'), join(root, 'venv')];
  const interpreter = [
    ...listLocalEnvironments(project.root),
    await findPoetryEnvironment(project, platform),
    ...listLocalEnvironments(project.checkoutRoot),
  ]
    .flatMap((environment) => (environment ? [join(environment, isWindows ? 'Scripts/python.exe' : 'bin/python')] : []))
    .find(existsSync);
  if (interpreter) return quoteArgument(interpreter, platform);
  return isWindows ? 'python' : 'python3';
}

async function readConfig({ names, read }: Project): Promise<string> {
  return (await Promise.all(names.filter((name) => PYTHON_CONFIG.test(name)).map(read))).join('\n');
}

async function hasPytestTests(project: Project): Promise<boolean> {
  const { root, names } = project;
  if ((await readConfig(project)).includes('pytest')) return true;
  // In a project of another language, Python files further down are likely fixtures.
  const recursive = names.some((name) => PYTHON_CONFIG.test(name) || name.endsWith('.py'));
  const listings = names
    .filter((name) => /^tests?$/.test(name))
    .map((name) => readdir(join(root, name), { recursive }).catch(() => []));
  return [names, ...(await Promise.all(listings))].flat().some((path) => PYTEST_FILE.test(basename(path)));
}

async function detectPython(project: Project, platform: string): Promise<Detected> {
  const hasTests = await hasPytestTests(project);
  if (project.names.includes('uv.lock')) return detectUv(project, hasTests);
  if (!hasTests) return {};
  // The workspace's code must come first on the path: an editable install points at the user's checkout.
  const needsSourcePath = project.names.includes('src') && !(await readConfig(project)).includes('pythonpath');
  return {
    test: `${await findInterpreter(project, platform)} -m pytest${needsSourcePath ? ' -o pythonpath=src' : ''}`,
  };
}

/** pytest collects subdirectories, unless `testpaths` leaves them out. A lockfile implies a separate environment. */
async function coversPackage(parent: Project, subdirectory: string, trackedNames: readonly string[]): Promise<boolean> {
  if (trackedNames.includes('uv.lock') || trackedNames.includes('poetry.lock')) return false;
  const config = await readConfig(parent);
  if (parent.names.includes('uv.lock') && config.includes('[tool.uv.workspace]')) return true;
  const testPaths = /^testpaths\s*=\s*(\[[^\]]*\]|.*(?:\n[ \t]+.*)*)/m.exec(config)?.[1]?.match(/[\w.*-]+/g);
  const isCollected = testPaths?.some((name) => ['.', '*', '**', subdirectory.split('/')[0]].includes(name)) ?? true;
  return isCollected && hasPytestTests(parent);
}

export const python: Ecosystem = {
  manifests: ['pyproject.toml', 'setup.py', 'setup.cfg', 'pytest.ini', 'requirements.txt'],
  detect: detectPython,
  covers: coversPackage,
};
