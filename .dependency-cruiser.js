/** The modules of `electron/`, lowest layer first. A module imports only from itself and from lower layers. */
const MAIN_LAYERS = [
  ['platform'],
  ['registry', 'project', 'workspaces', 'agents', 'integrations'],
  ['execution'],
  ['gates'],
  ['planning', 'dispatcher', 'merge-queue', 'publishing', 'previews', 'queries'],
  ['engine'],
  ['server'],
  ['apps'],
];

const RENDERER_LAYERS = [['lib'], ['ui'], ['entities'], ['features'], ['app']];

const matchAny = (names) => `(?:${names.join('|')})`;

function createRule(name, comment, from, to) {
  return { name, comment, severity: 'error', from, to };
}

function createLayerRules(root, layers) {
  return [
    ...layers.map((modules, index) =>
      createRule(
        `${root}-layers`,
        'A module imports only from itself and from lower layers.',
        { path: `^${root}/(${modules.join('|')})/` },
        { path: `^${root}/`, pathNot: `^${root}/${matchAny(['$1', ...layers.slice(0, index).flat()])}/` },
      ),
    ),
    createRule(
      `${root}-unlisted-module`,
      'Add this directory to a layer in .dependency-cruiser.js.',
      { path: `^${root}/[^/]+/`, pathNot: `^${root}/${matchAny(layers.flat())}/` },
      {},
    ),
  ];
}

export default {
  forbidden: [
    ...createLayerRules('electron', MAIN_LAYERS),
    ...createLayerRules('renderer', RENDERER_LAYERS),
    createRule(
      'independent-features',
      'Features do not import each other. Move what they share to entities/.',
      { path: '^renderer/features/([^/]+)/' },
      { path: '^renderer/features/', pathNot: '^renderer/features/$1/' },
    ),
    {
      ...createRule('directory-cycle', 'Directories must not form a cycle.', {}, { circular: true }),
      scope: 'folder',
    },
    createRule('unresolved', 'No rule can check an import that does not resolve.', {}, { couldNotResolve: true }),
    createRule(
      'engine-type',
      'Only engine/ and server/ name Engine. Declare the dependencies that this module needs.',
      { pathNot: '^electron/(engine|server)/' },
      { path: '^electron/engine/(engine|open)[.]ts$' },
    ),
    createRule(
      'gates-without-task',
      'Gates take a Candidate, not a Task.',
      { path: '^electron/gates/' },
      { path: '^shared/domain/task[.]ts$' },
    ),
    createRule(
      'electron-package',
      'Only electron/apps/desktop/shell/ imports Electron.',
      { pathNot: '^electron/apps/desktop/shell/' },
      { path: 'node_modules/electron/' },
    ),
    createRule(
      'browser-code',
      'shared/ and renderer/ run in the browser, so they import no module of Node.js.',
      { path: '^(shared|renderer)/' },
      { dependencyTypes: ['core'] },
    ),
    createRule(
      'pure-shared',
      'shared/ imports neither the main process nor the user interface.',
      { path: '^shared/' },
      { path: '^(electron|renderer)/|node_modules/react(-dom)?/' },
    ),
    createRule(
      'process-boundary',
      'The renderer and the main process communicate only through the API in shared/.',
      { path: '^(electron|renderer)/' },
      { path: '^(electron|renderer|test|scripts)/', pathNot: '^$1/' },
    ),
  ],
  options: {
    // TypeScript 7 has no JavaScript API for dependency-cruiser to parse with.
    parser: 'swc',
    doNotFollow: { path: 'node_modules' },
    preserveSymlinks: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default', 'types'],
      mainFields: ['module', 'main', 'types'],
    },
  },
};
