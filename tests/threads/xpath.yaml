tree:
  orders/order[count(line) > 1]:
    $loop: orders
    $xpath: {items integer: sum(line/qty), last_sku: "line[last()]/@sku"}
    note: note xml
    line[qty='2']: {$loop: lines, "@sku": sku}
