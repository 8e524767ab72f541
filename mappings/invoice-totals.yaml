# Totals in expressions: each line is priced on its way into the XML, and the invoice adds its lines up.
#   xmlmap build mappings/invoice-totals/ -m mappings/invoice-totals.yaml -o out/invoices.xml
tree:
  invoices/invoice:
    $loop: invoices
    $key: number
    $whole: true
    "@number": number
    totals:
      lines: {$count: lines}
      net: {$sum: lines.net}
      tax: {$sum: lines.tax}
      prepaid: prepaid decimal(2)
      payable: payable decimal(2)
    line:
      $loop: lines
      item: item
      net: net decimal(2)
      tax: tax decimal(2)
tables:
  invoices:
    build:
      compute:
        payable: sum(lines.net) + sum(lines.tax) - coalesce(prepaid, 0)
  lines:
    columns: [number, item, qty, price, tax_percent]
    build:
      compute:
        net: qty * price
        tax: net * tax_percent / 100
