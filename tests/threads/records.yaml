tree:
  orders/order:
    $loop: orders
    "@id": id integer
    day: day date
    note: note
    line: {$loop: lines, "@sku": sku, qty: qty integer, price: price decimal(2)}
tables:
  orders: {record: O}
  lines: {record: L}
