check 'an amount with cents is read' '1250' "$(to_cents 12.50)"
check 'cents with a leading zero are decimal' '1208' "$(to_cents 12.08)"
check 'a whole amount is read' '1200' "$(to_cents 12)"
check 'a few cents are padded' '0.05' "$(format_cents 5)"
