# One loop, three tables: two filters, and the rows that neither took.
#   xmlmap flatten mappings/filters/in.xml -m mappings/filters.yaml --set limit=500 -o out/
params: {limit: 1000}
tree:
  statement/entry:
    $loop: entries
    "@side": side
    day: day date
    amount: amount decimal(2)
    purpose: purpose
tables:
  entries: {output: false}
  large_debits:
    loop: entries
    flatten: {where: side = 'debit' and amount >= limit}
    columns: [day, amount, purpose]
  invoices_paid:
    loop: entries
    flatten:
      compute:
        invoice: regexp_extract(purpose, '(?i)inv[- ]?(\d+)')
      where: side = 'credit' and invoice is not null
    columns: [day, amount, invoice]
  to_review: {loop: entries, otherwise: true}
