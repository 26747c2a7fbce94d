# with_tip CENTS PERCENT prints the total, rounded to the nearest cent.
with_tip() {
  echo $(($1 + ($1 * $2 + 50) / 100))
}
