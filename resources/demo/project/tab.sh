#!/bin/sh
# Usage: tab.sh TOTAL PEOPLE
for library in "$(dirname "$0")"/lib/*.sh; do . "$library"; done

total=$(to_cents "$1")
for share in $(split "$total" "$2"); do
  format_cents "$share"
done
