#!/bin/sh
# Runs every *.test.sh here, and writes a JUnit report.
failures=0
cases=

# check NAME EXPECTED ACTUAL
check() {
  if [ "$2" = "$3" ]; then
    echo "ok      $1"
    cases="$cases<testcase name=\"$1\"/>"
  else
    echo "FAILED  $1: expected '$2', got '$3'"
    cases="$cases<testcase name=\"$1\"><failure/></testcase>"
    failures=$((failures + 1))
  fi
}

for file in lib/*.sh test/*.test.sh; do . "./$file"; done

mkdir -p reports
echo "<testsuite>$cases</testsuite>" > reports/junit.xml
[ "$failures" -eq 0 ]
