# Usage: step.sh WITNESS WORD [DETAIL...]
# Logs a step in the witness file. Blocks if this step is the kill point, so that the kill works on a slow machine.
witness=$1
shift
echo "$*" >> "$witness"
pause_file=$witness.pause-$1
while [ -e "$pause_file" ] && [ "$(grep -c "^$1" "$witness")" -ge "$(cat "$pause_file")" ]; do sleep 0.01; done 2> /dev/null
