#!/bin/sh
# Usage: tab.sh TOTAL PEOPLE [TIP_PERCENT]
for library in "$(dirname "$0")"/lib/*.sh; do . "$library"; done

total=$(with_tip "$(to_cents "$1")" "${3:-0}")
for share in $(split "$total" "$2"); do
  format_cents "$share"
done
