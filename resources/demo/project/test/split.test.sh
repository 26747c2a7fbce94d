check 'an even bill gives equal shares' '3000 3000 3000' "$(split 9000 3)"
check 'one person pays it all' '1250' "$(split 1250 1)"
