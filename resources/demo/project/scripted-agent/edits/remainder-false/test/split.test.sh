check 'an even bill gives equal shares' '3000 3000 3000' "$(split 9000 3)"
check 'one person pays it all' '1250' "$(split 1250 1)"
check 'the shares add up to the bill' '3334 3333 3333' "$(split 10000 3)"
