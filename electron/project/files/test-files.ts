const TEST_NAME =
  /(?:^|\/)(?:[^/]*[._-](?:test|spec|cy)\.[cm]?[jt]sx?|tests?(?:-[^/]*)?\.[cm]?[jt]s|test_[^/]*\.py|tests?\.py|[^/]*_test\.(?:py|go)|tests\.rs)$/;
const TEST_SUPPORT = /(?:^|\/)(?:(?:tests?|specs?|e2e|testdata|__tests__|__mocks__|__snapshots__)\/|conftest\.py$)/;

/** Runners find such a file by its name alone. */
export function hasTestName(path: string): boolean {
  return TEST_NAME.test(path);
}

/** A test, or a helper, fixture or snapshot that belongs to tests. */
export function isTestFile(path: string): boolean {
  return hasTestName(path) || TEST_SUPPORT.test(path);
}
