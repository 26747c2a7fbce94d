# split CENTS PEOPLE prints each person's share. The first few pay a cent more, so that none is lost.
split() {
  shares=
  person=0
  while [ "$person" -lt "$2" ]; do
    extra=$((person < $1 % $2))
    shares="$shares $(($1 / $2 + extra))"
    person=$((person + 1))
  done
  echo $shares
}
