const RULE = '!'.repeat(100);
const REMEDIES = [
  'aws, kube, terraform, node-lts: on Linux, put micromamba on the PATH and run npm test again.',
  'openstack: on Debian 12, run test/lab/openstack-lab install. chromium, tmux, zsh: install them.',
];

const outermost = (task) =>
  task.parent.type === 'module' || task.name.includes('[needs ') ? task : outermost(task.parent);

/** A vitest reporter that names what was skipped, and counts a broken file or hook as a failure. */
export class Tally {
  passed = 0;
  failed = 0;
  #skipped = [];
  #skipsFail;

  constructor({ skipsFail }) {
    this.#skipsFail = skipsFail;
  }

  onTestRunEnd(modules, unhandledErrors) {
    this.failed = unhandledErrors.length;
    for (const module of modules) {
      const tests = [...module.children.allTests()];
      const inState = (...states) => tests.filter((test) => states.includes(test.result().state));
      const broken = [module, ...module.children.allSuites()].filter((suite) => suite.errors().length > 0);
      this.passed += inState('passed').length;
      this.failed += inState('failed').length + broken.length;
      this.#skipped.push(...inState('skipped', 'pending'));
    }
    if (this.#skipsFail) this.failed += this.#skipped.length;
  }

  toString() {
    return [...this.#warning(), `${this.passed} passed, ${this.failed} failed`].join('\n');
  }

  #warning() {
    if (this.#skipped.length === 0) return [];
    const suites = new Set(this.#skipped.map((test) => `  ${test.module.relativeModuleId}: ${outermost(test).name}`));
    const heading = `${this.#skipped.length} TESTS DID NOT RUN${this.#skipsFail ? ', AND COUNT AS FAILED' : ''}:`;
    const remedies = [...suites].some((line) => line.includes('[needs ')) ? ['', ...REMEDIES] : [];
    return [RULE, heading, ...suites, ...remedies, RULE];
  }
}
