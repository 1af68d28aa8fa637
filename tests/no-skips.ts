/** A Vitest reporter that fails a run in which any test was skipped. */
export default class NoSkips {
  onTestRunEnd(modules) {
    for (const test of modules.flatMap((module) => [...module.children.allTests("skipped")])) {
      console.error(`Skipped, which is not allowed here: ${test.module.moduleId}: ${test.fullName}`);
      process.exitCode = 1;
    }
  }
}
