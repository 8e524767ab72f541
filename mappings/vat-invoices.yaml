# EN 16931 invoices in UBL, with several VAT rates and charges, from three exports with their own headings.
#   xmlmap build mappings/vat-invoices/export/ -m mappings/vat-invoices.yaml -o 'out/{number}.xml'
#
# The tree is in UBL's order. To validate it too, add --schema UBL-Invoice-2.1.xsd.
namespaces:
  default: urn:oasis:names:specification:ubl:schema:xsd:Invoice-2
  cac: urn:oasis:names:specification:ubl:schema:xsd:CommonAggregateComponents-2
  cbc: urn:oasis:names:specification:ubl:schema:xsd:CommonBasicComponents-2
params: {seller: Tin Works GmbH, seller_vat_id: DE123456789}
text: {delimiter: ";", decimal: ",", date-format: dd.MM.yyyy}

tree:
  Invoice:
    $loop: invoices
    $key: number
    $whole: true
    $each: {"*Amount": {"@currencyID": {$ref: currency}}}
    cbc:CustomizationID: {$value: "urn:cen.eu:en16931:2017"}
    cbc:ID: number
    cbc:IssueDate: issued date
    cbc:DueDate: due date
    cbc:InvoiceTypeCode: {$value: 380}
    cbc:DocumentCurrencyCode: currency
    cac:AccountingSupplierParty/cac:Party:
      cac:PostalAddress/cac:Country/cbc:IdentificationCode: {$value: DE}
      cac:PartyTaxScheme: {cbc:CompanyID: {$ref: seller_vat_id}, cac:TaxScheme/cbc:ID: {$value: VAT}}
      cac:PartyLegalEntity/cbc:RegistrationName: {$ref: seller}
    cac:AccountingCustomerParty/cac:Party:
      cac:PostalAddress/cac:Country/cbc:IdentificationCode: country
      cac:PartyLegalEntity/cbc:RegistrationName: buyer
    cac:AllowanceCharge:
      $loop: charges
      cbc:ChargeIndicator: {$value: true}
      cbc:AllowanceChargeReason: reason
      cbc:Amount: amount decimal(2)
      cac:TaxCategory: &category
        cbc:ID: {$compute: "if(rate = 0, 'Z', 'S')"}
        cbc:Percent: rate decimal
        cac:TaxScheme/cbc:ID: {$value: VAT}
    cac:TaxTotal:
      cbc:TaxAmount: {$compute: sum(vat.tax)}
      cac:TaxSubtotal:
        $loop: vat
        cbc:TaxableAmount: taxable decimal(2)
        cbc:TaxAmount: tax decimal(2)
        cac:TaxCategory: *category
    cac:LegalMonetaryTotal:
      cbc:LineExtensionAmount: {$sum: lines.net}
      cbc:TaxExclusiveAmount: {$compute: sum(vat.taxable)}
      cbc:TaxInclusiveAmount: &gross {$compute: sum(vat.taxable) + sum(vat.tax)}
      cbc:ChargeTotalAmount: {$compute: "if(count(charges) > 0, sum(charges.amount))"}
      cbc:PayableAmount: *gross
    cac:InvoiceLine:
      $loop: lines
      cbc:ID: {$compute: row_number()}
      cbc:InvoicedQuantity: {$column: quantity decimal, "@unitCode": {$column: unit, $default: C62}}
      cbc:LineExtensionAmount: net decimal(2)
      cac:Item: {cbc:Name: item, cac:ClassifiedTaxCategory: *category}
      cac:Price/cbc:PriceAmount: price decimal

tables:
  invoices:
    rename: {number: Rechnung, issued: Datum, due: Fällig, currency: Währung, buyer: Kunde, country: Land}
  charges:
    rename: {number: Rechnung, reason: Grund, amount: Betrag, rate: MwSt}
  lines:
    rename: {number: Rechnung, item: Artikel, quantity: Menge, price: Preis, rate: MwSt}
    build:
      compute: {net: quantity * price}
  vat:
    build:
      summarize: {of: [lines, charges], by: rate}
      compute:
        taxable: sum(lines.net) + sum(charges.amount)
        tax: taxable * rate / 100
