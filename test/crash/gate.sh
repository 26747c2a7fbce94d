# The project's tests. Like the agent, it leaves a process behind.
(while [ -e "$1" ]; do sleep 1; done) > /dev/null 2>&1 &
sh "${0%/*}/step.sh" "$1" gate
sleep 0.05
! grep -r BROKEN src
