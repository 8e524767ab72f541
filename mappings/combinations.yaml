# Every combination of two sibling loops, within their parent: a row for each size and colour of a product.
#   xmlmap flatten mappings/combinations/in.xml -m mappings/combinations.yaml -o out/
tree:
  catalogue/product:
    $loop: products
    $key: code
    "@code": code
    price: price decimal(2)
    sizes/size: {$loop: sizes, $column: size, "@extra": {$column: extra decimal(2), $default: 0}}
    colours/colour: {$loop: colours, $column: colour}
tables:
  sizes: {output: false}
  colours: {output: false}
  variants:
    loop: [sizes, colours]
    flatten:
      compute:
        sku: concat_ws('-', code, size, upper(left(colour, 3)))
        variant_price: price + extra
    columns: [sku, code, size, colour, {name: price, from: variant_price}]
