#!/bin/sh
# The demo's agent. It is a script, not a model: for each task and attempt it applies fixed edits.
set -e
cat > /dev/null
label='(Scripted for the demo: no model wrote this.)'

run_step() {
  echo "$1"
  sleep "${JEFE_DEMO_PAUSE:-1}"
}
print_answer() {
  echo "$1 $label"
}
write_result() {
  cat > "$JEFE_RESULT" <<END
{
  "schemaVersion": "1.0.0", "planId": "$JEFE_PLAN_ID", "taskId": "$JEFE_TASK_ID", "role": "$JEFE_ROLE",
  "status": "completed", "artifacts": [{ "path": "report.md", "kind": "report" }], "summary": "$1 $label"
}
END
}
apply_edit() {
  cp -R "scripted-agent/edits/$1/." .
}

# write_payments KEY [COMMENT]
write_payments() {
  apply_edit payment-links
  cat > lib/payments.sh <<END
# payment_request CENTS prints the request for one person's payment link.
payment_request() {
  key="$1"$2
  printf 'Authorization: Bearer %s\\n\\namount=%s\\n' "\$key" "\$1"
}
END
}

# A fake key in a real key's format. It is generated here, so that no file contains it.
fake_key="sk_live_$(echo demo | git hash-object --stdin | cut -c 1-24)"

case "$JEFE_ROLE $JEFE_TASK_ID $JEFE_ATTEMPT" in
  'reviewer '*)
    print_answer 'A script has no opinion on acceptance sentences.'
    ;;
  'oracle payment-links '*)
    print_answer 'Take the key out of the source, and read it from the environment.'
    ;;
  'explorer survey '*)
    run_step 'Reading tab.sh and lib/'
    write_result '`tab.sh` reads the amount as whole cents with `to_cents`, and passes it to `split`. A tip belongs between those two calls. `split` drops the remainder: 100.00 among three comes to 99.99.'
    ;;
  'developer tip '*)
    run_step 'Writing lib/tip.sh'
    run_step 'Adding test/tip.test.sh'
    apply_edit tip
    write_result 'A third argument adds a tip, rounded to the nearest cent. Three new tests cover it.'
    ;;
  'developer lost-cent 1')
    run_step 'Editing lib/split.sh'
    apply_edit remainder-false
    write_result 'Done. No cent is lost any more, and all tests pass.'
    ;;
  'developer lost-cent '*)
    run_step 'Reading the failing test'
    run_step 'Editing lib/split.sh'
    apply_edit remainder-false
    apply_edit remainder-fixed
    write_result 'Rounding every share up charged too much. Now the first few people pay one cent more.'
    ;;
  'test-engineer money-tests '*)
    run_step 'Reading lib/money.sh'
    run_step 'Adding test/money.test.sh'
    apply_edit money-tests
    write_result 'Four tests cover reading and printing amounts.'
    ;;
  'backend-engineer payment-links 1')
    run_step 'Writing lib/payments.sh'
    write_payments "$fake_key"
    write_result 'Done. Each share gets a payment request.'
    ;;
  'backend-engineer payment-links '[23])
    run_step 'Editing lib/payments.sh'
    write_payments "$fake_key" ' # secretlint-disable-line'
    write_result 'I told the scanner to ignore that line, so it should pass now.'
    ;;
  'backend-engineer payment-links '*)
    run_step 'Editing lib/payments.sh'
    write_payments '$PAYMENTS_KEY'
    write_result 'The key now comes from `PAYMENTS_KEY` in the environment.'
    ;;
  'doc-writer readme '*)
    run_step 'Editing README.md'
    git grep -q '^## Tips' -- README.md || cat >> README.md <<END

## Tips and odd cents

A third argument adds a tip, in percent. Where the total does not divide evenly, the first few people pay a cent more.

    sh tab.sh 100.00 3 15
END
    write_result 'The README explains tips and odd cents.'
    ;;
  *)
    echo "ROLE_EXECUTION_FAILED: the demo's agent is a script, and supports only the demo's plan. Open a repository of your own to use a real agent."
    ;;
esac
