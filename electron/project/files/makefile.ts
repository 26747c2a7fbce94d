/** In the order in which make looks for them. */
export const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];

export interface Rule {
  targets: string[];
  prerequisites: string[];
  /** The rule's own line, then its recipe. */
  lines: string[];
}

export interface Makefile {
  rules: Rule[];
  /** Variables, includes and conditions, any of which can change what a recipe does. */
  rest: string[];
}

export function parseMakefile(text: string): Makefile {
  const makefile: Makefile = { rules: [], rest: [] };
  const splitWords = (list: string): string[] => list.match(/[^\s|]+/g) ?? [];
  for (const line of text.replace(/\\\r?\n/g, ' ').split(/\r?\n/)) {
    if (/^\s*(#|$)/.test(line)) continue;
    const [, targets, prerequisites = ''] = /^([^\s:=#][^:=#]*)::?(?![:=])([^;#]*)/.exec(line) ?? [];
    const last = makefile.rules.at(-1);
    if (line.startsWith('\t') && last) last.lines.push(line);
    else if (!targets) makefile.rest.push(line);
    else makefile.rules.push({ targets: splitWords(targets), prerequisites: splitWords(prerequisites), lines: [line] });
  }
  return makefile;
}

/** Lists the targets that make treats as up to date whenever a file or directory has their name. */
export function listMaskableTargets({ rules }: Makefile, among: readonly Rule[]): string[] {
  const phony = rules.filter(({ targets }) => targets.includes('.PHONY')).flatMap((rule) => rule.prerequisites);
  return among
    .filter(({ prerequisites, lines }) => prerequisites.length === 0 && lines.length > 1)
    .flatMap(({ targets }) => targets.filter((name) => !phony.includes(name)));
}

/** The rules that making these goals may run; with no goal, the first. Pattern rules and special targets count. */
export function findRules({ rules }: Makefile, goals: readonly string[]): Rule[] {
  const first = rules.flatMap(({ targets }) => targets).filter((target) => !/^\.|%/.test(target));
  const requiredTargets = new Set(goals.length > 0 ? goals : first.slice(0, 1));
  // A set's iterator also visits what is added on the way.
  for (const goal of requiredTargets) {
    for (const rule of rules)
      if (rule.targets.includes(goal)) rule.prerequisites.forEach((name) => requiredTargets.add(name));
  }
  return rules.filter(({ targets }) =>
    targets.some((name) => requiredTargets.has(name) || /[%$]|^\.(?!PHONY)[A-Z]/.test(name)),
  );
}
