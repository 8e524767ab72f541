# Lookups in a text file and in another XML file. The second is keyed on what the first found.
#   xmlmap flatten mappings/lookups/in.xml -m mappings/lookups.yaml -o out/
tree:
  sales/sale:
    $loop: sales
    "@day": day date
    "@sku": sku
    "@qty": qty integer
lookups:
  product: {file: lookups/products.csv}
  rate: {file: lookups/rates.xml, mapping: lookups/rates.yaml}
tables:
  sales:
    flatten:
      join:
        - {lookup: product, by: {code: sku}}
        - {lookup: rate, by: {currency: product.currency, day: day}}
      compute:
        title: coalesce(product.title, 'unknown')
        euros decimal(2): qty * product.unit_price / if(product.currency = 'EUR', 1, rate.per_euro)
