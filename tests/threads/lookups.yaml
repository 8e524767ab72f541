# Goes after orders.yaml.
lookups:
  product: {file: products.csv}
  later: {file: later.xml, mapping: orders.yaml, table: orders}
tables:
  orders:
    flatten:
      join: [{lookup: later, by: {id: id}}]
      compute: {again: later.note}
  lines:
    flatten:
      join: [{lookup: product, by: {code: sku}}]
      compute: {title: "regexp_replace(product.title, '[0-9]+', 'N')", total decimal(2): qty * price}
      where: total > 3
    build:
      join: [{lookup: product, by: {code: sku}}]
      where: product.title is not null and qty > 1
