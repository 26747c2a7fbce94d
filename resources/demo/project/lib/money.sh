# Amounts are whole cents everywhere but on screen.

# to_cents 12.05 prints 1205.
to_cents() {
  case $1 in
    *.??) echo $((${1%.*} * 100 + 1${1#*.} - 100)) ;;
    *) echo $(($1 * 100)) ;;
  esac
}

# format_cents 1205 prints 12.05.
format_cents() {
  printf '%d.%02d\n' $(($1 / 100)) $(($1 % 100))
}
