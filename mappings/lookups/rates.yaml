tree:
  rates/day:
    $group: true
    "@date": day date
    rate: {$loop: rates, "@currency": currency, $column: per_euro decimal}
