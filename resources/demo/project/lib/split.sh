# split CENTS PEOPLE prints each person's share.
split() {
  shares=
  person=0
  while [ "$person" -lt "$2" ]; do
    shares="$shares $(($1 / $2))"
    person=$((person + 1))
  done
  echo $shares
}
