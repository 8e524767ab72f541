# A UBL invoice for each row of a table, with its lines from another, and totals that add up.
#   xmlmap build mappings/invoice/tables/ -m mappings/invoice.yaml -o 'out/{number}.xml'
#
# The schema here has only what this example writes. For the standard's, add --schema UBL-Invoice-2.1.xsd. Either one
# knows the namespace of each name, so the tree needs no prefixes.
schema: invoice/invoice.xsd
params: {seller: Tin Works GmbH}

tree:
  Invoice:
    $loop: invoices
    $key: number
    $whole: true
    ID: number
    IssueDate: issued date
    DueDate: due date
    InvoiceTypeCode: {$value: 380}
    DocumentCurrencyCode: currency
    AccountingSupplierParty/Party/PartyName/Name: {$ref: seller}
    AccountingCustomerParty/Party/PartyName/Name: buyer
    InvoiceLine:
      $loop: lines
      ID: line
      Item/Name: item
      InvoicedQuantity: {$column: quantity decimal, "@unitCode": unit}
      Price/PriceAmount: {$column: price decimal, "@currencyID": {$ref: currency}}
      LineExtensionAmount: {$column: net decimal(2), "@currencyID": {$ref: currency}}
    TaxTotal/TaxAmount: {$column: tax decimal(2), "@currencyID": {$ref: currency}}
    LegalMonetaryTotal:
      LineExtensionAmount: {$sum: lines.net, "@currencyID": {$ref: currency}}
      PayableAmount: {$column: payable decimal(2), "@currencyID": {$ref: currency}}

tables:
  lines:
    build:
      compute:
        net: quantity * price
  invoices:
    columns: [number, issued, due, currency, buyer, tax_percent]
    build:
      compute:
        tax: sum(lines.net) * tax_percent / 100
        payable: sum(lines.net) + tax
