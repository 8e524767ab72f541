# A document in a column of each row. The malformed one is rejected, and the others load.
#   xmlmap flatten mappings/embedded/customers.csv -m mappings/embedded.yaml -o out/phones.csv --rejects out/rejects.csv
#   xmlmap build out/phones.csv -m mappings/embedded.yaml -o out/customers.csv
embedded: {column: details, keep: [id]}
tree:
  contact/phone: {$loop: phones, "@kind": kind, $column: number}
