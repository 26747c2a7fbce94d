check 'a payment request names the amount' 'amount=3334' "$(payment_request 3334 | tail -n 1)"
