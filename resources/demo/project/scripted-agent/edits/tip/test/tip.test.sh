check 'a tip is added to the total' '11500' "$(with_tip 10000 15)"
check 'a tip is rounded to the nearest cent' '1149' "$(with_tip 999 15)"
check 'the tip is shared too' '55.00' "$(sh tab.sh 100 2 10 | head -n 1)"
