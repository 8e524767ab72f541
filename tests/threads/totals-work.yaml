# Goes after orders.yaml.
tables:
  orders:
    flatten:
      compute: {total: sum(lines.qty * lines.price), products: count(distinct lines.sku)}
    build:
      compute: {note: "string_agg(lines.sku, ' ')"}
  turnover:
    flatten:
      summarize: {of: lines, by: qty, within: document}
      compute: {total: sum(lines.price)}
