# XPath in a predicate and in columns. One order at a time is held in memory; the shop is carried.
#   xmlmap flatten mappings/xpath/orders.xml -m mappings/xpath.yaml -o out/
params: {least: 1}
tree:
  orders/order[count(line) > $least]:
    $loop: orders
    "@id": id
    $xpath:
      items integer: sum(line/qty)
      last_sku: line[last()]/sku
      shop: /orders/header/shop
  orders/order: {$ignore: true}         # the smaller orders are left on purpose
