tree:
  orders/order:
    $loop: orders
    $key: id
    "@id": id integer
    day: day date
    note: note
    line:
      $loop: lines
      $key: sku
      "@sku": sku
      qty: qty integer
      price: price decimal(2)
