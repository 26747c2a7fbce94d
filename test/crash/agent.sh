# The agent for every task. Its argument is the round's witness file, where it logs each step.
witness=$1
task=$JEFE_TASK_ID
file=src/$task.txt
cat > /dev/null
echo "agent $task $JEFE_ATTEMPT" >> "$witness"

# Simulates an orphaned server: it runs until Jefe terminates it or the round finishes.
(while [ -e "$witness" ]; do sleep 1; done) > /dev/null 2>&1 &

[ -e "$file" ] && is_retry=yes
echo "line-$JEFE_ATTEMPT-$$" >> "$file"
sh "${0%/*}/step.sh" "$witness" wrote "$task" "line-$JEFE_ATTEMPT-$$"
sleep 0.1
[ "$task" = edit ] && rm -f src/old.md
# `hasty` says "done" too soon the first time, so that a failed gate and a retry are part of every round.
[ "$task" = hasty ] && [ -z "$is_retry" ] && echo BROKEN > src/hasty.done || echo done > "src/$task.done"
echo "Wrote $file."
