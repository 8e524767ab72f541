# Computed columns: exact money, tidied text, date arithmetic, and a value from the loop around.
#   xmlmap flatten mappings/computed-columns/in.xml -m mappings/computed-columns.yaml -o out/
params: {days_to_pay: 30}
tree:
  orders/order:
    $loop: orders
    $key: order_id
    "@id": order_id integer
    "@discount": {$column: discount decimal, $default: 0}
    placed: placed date
    customer: customer
    line:
      $loop: lines
      sku: sku
      qty: qty integer
      price: price decimal(2)
tables:
  orders:
    flatten:
      compute:
        customer: normalize_space(customer)
        due: placed + days_to_pay
        period: format_date(placed, 'yyyy-MM')
  lines:
    flatten:
      compute:
        sku: upper(sku)
        family: split_part(sku, '-', 1)
        total decimal(2): qty * price * (1 - discount / 100)
        size: case when qty >= 10 then 'bulk' else 'retail' end
