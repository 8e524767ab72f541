# EN 16931 invoices and credit notes in UBL 2.1, with all of the standard's business terms (BT; it has no BT-4). The
# tables are those of cii.yaml, and docs/invoices.md is the guide to both. The tree is in UBL's order, and needs no schema.
namespaces:
  ubl: urn:oasis:names:specification:ubl:schema:xsd:Invoice-2
  cn: urn:oasis:names:specification:ubl:schema:xsd:CreditNote-2
  cac: urn:oasis:names:specification:ubl:schema:xsd:CommonAggregateComponents-2
  cbc: urn:oasis:names:specification:ubl:schema:xsd:CommonBasicComponents-2
params:
  exemption_reason: ""                  # BT-120 for category E, where build works out the VAT breakdown

tree:
  ubl:Invoice|cn:CreditNote:
    $loop: invoices
    $key: [issuer, number]              # two sellers may use the same number
    $whole: true
    $optional: true
    $name: root
    $each: {"*Amount": {"@currencyID": {$ref: currency}}}
    cbc:UBLVersionID: {$ignore: true}
    cbc:CustomizationID: specification                                      # BT-24
    cbc:ProfileID: business_process                                         # BT-23
    cbc:ID: {$column: number, $required: true}                              # BT-1
    cbc:IssueDate: {$column: issue_date date, $required: true}              # BT-2
    cbc:DueDate: {$column: due_date date, $many: same, $when: not is_credit_note}  # BT-9
    cbc:InvoiceTypeCode: {$column: type_code, $trim: true, $when: not is_credit_note}  # BT-3
    cbc:TaxPointDate[1]: {$column: vat_point_date date, $when: is_credit_note}  # BT-7; a credit note has it earlier
    cbc:CreditNoteTypeCode: {$column: type_code, $trim: true, $when: is_credit_note}  # BT-3
    cbc:Note: {$loop: notes, $column: note}                                 # BT-22, after BT-21 as #AAI#
    cbc:TaxPointDate: {$column: vat_point_date date, $when: not is_credit_note}  # BT-7
    cbc:DocumentCurrencyCode: currency                                      # BT-5
    cbc:TaxCurrencyCode: vat_currency                                       # BT-6
    cbc:AccountingCost: accounting_reference                                # BT-19
    cbc:BuyerReference: buyer_reference                                     # BT-10
    cac:InvoicePeriod:
      cbc:StartDate: period_start date                                      # BT-73
      cbc:EndDate: period_end date                                          # BT-74
      cbc:DescriptionCode: vat_point_code                                   # BT-8
    cac:OrderReference:
      cbc:ID: purchase_order                                                # BT-13
      cbc:SalesOrderID: sales_order                                         # BT-14
    cac:BillingReference:
      $loop: preceding_invoices
      cac:InvoiceDocumentReference:
        cbc:ID: reference                                                   # BT-25
        cbc:IssueDate: issued date                                          # BT-26
    cac:DespatchDocumentReference/cbc:ID: despatch_advice                   # BT-16
    cac:ReceiptDocumentReference/cbc:ID: receiving_advice                   # BT-15
    cac:OriginatorDocumentReference[1]: {$when: not is_credit_note, cbc:ID: tender}  # BT-17; a credit note has it later
    cac:ContractDocumentReference/cbc:ID: contract                          # BT-12
    cac:AdditionalDocumentReference[cbc:DocumentTypeCode='130']:
      cbc:ID: {$column: object_id, "@schemeID": object_id_scheme}           # BT-18
      cbc:DocumentTypeCode: {$value: 130}
    cac:AdditionalDocumentReference[cbc:DocumentTypeCode='50']:
      $when: is_credit_note
      cbc:ID: project                                                       # BT-11
      cbc:DocumentTypeCode: {$value: 50}
    cac:AdditionalDocumentReference[not(cbc:DocumentTypeCode='130' or cbc:DocumentTypeCode='50')]:
      $loop: attachments
      $when: true
      cbc:ID: reference                                                     # BT-122
      cbc:DocumentDescription: description                                  # BT-123
      cac:Attachment:
        cbc:EmbeddedDocumentBinaryObject:
          $column: content binary                                           # BT-125
          "@mimeCode": media_type
          "@filename": file_name
        cac:ExternalReference/cbc:URI: url                                  # BT-124
    cac:OriginatorDocumentReference: {$when: is_credit_note, cbc:ID: tender}  # BT-17
    cac:ProjectReference: {$when: not is_credit_note, cbc:ID: project}      # BT-11

    cac:AccountingSupplierParty/cac:Party:
      cbc:EndpointID: {$column: seller_endpoint, "@schemeID": seller_endpoint_scheme}  # BT-34
      cac:PartyIdentification[not(cbc:ID/@schemeID='SEPA')]:
        $loop: seller_ids
        $when: true
        cbc:ID: {$column: id, "@schemeID": scheme}                          # BT-29
      cac:PartyIdentification[cbc:ID/@schemeID='SEPA']: {$when: payee_name is null, cbc:ID: creditor_id}  # BT-90
      cac:PartyName/cbc:Name: seller_trading_name                           # BT-28
      cac:PostalAddress:
        cbc:StreetName: seller_street                                       # BT-35
        cbc:AdditionalStreetName: seller_street2                            # BT-36
        cbc:CityName: seller_city                                           # BT-37
        cbc:PostalZone: seller_postcode                                     # BT-38
        cbc:CountrySubentity: seller_region                                 # BT-39
        cac:AddressLine/cbc:Line: seller_street3                            # BT-162
        cac:Country/cbc:IdentificationCode: seller_country                  # BT-40
      cac:PartyTaxScheme[translate(cac:TaxScheme/cbc:ID, 'vat ', 'VAT') = 'VAT']:
        $when: true
        cbc:CompanyID: seller_vat_id                                        # BT-31
        cac:TaxScheme/cbc:ID: {$value: VAT}
      cac:PartyTaxScheme[translate(cac:TaxScheme/cbc:ID, 'vat ', 'VAT') != 'VAT']:
        $when: true
        cbc:CompanyID: seller_tax_id                                        # BT-32
        cac:TaxScheme/cbc:ID: &other_tax {$compute: "'FC'"}                 # any code but VAT means the same
      cac:PartyLegalEntity:
        cbc:RegistrationName: seller_name                                   # BT-27
        cbc:RegistrationName[1]: {$column: issuer, $default: unnamed}  # only read, for the key
        cbc:CompanyID: {$column: seller_legal_id, "@schemeID": seller_legal_id_scheme}  # BT-30
        cbc:CompanyLegalForm: seller_legal_information                      # BT-33
      cac:Contact:
        cbc:Name: seller_contact                                            # BT-41
        cbc:Telephone: seller_phone                                         # BT-42
        cbc:ElectronicMail: seller_email                                    # BT-43

    cac:AccountingCustomerParty/cac:Party:
      cbc:EndpointID: {$column: buyer_endpoint, "@schemeID": buyer_endpoint_scheme}  # BT-49
      cac:PartyIdentification/cbc:ID: {$column: buyer_id, "@schemeID": buyer_id_scheme}  # BT-46
      cac:PartyName/cbc:Name: buyer_trading_name                            # BT-45
      cac:PostalAddress:
        cbc:StreetName: buyer_street                                        # BT-50
        cbc:AdditionalStreetName: buyer_street2                             # BT-51
        cbc:CityName: buyer_city                                            # BT-52
        cbc:PostalZone: buyer_postcode                                      # BT-53
        cbc:CountrySubentity: buyer_region                                  # BT-54
        cac:AddressLine/cbc:Line: buyer_street3                             # BT-163
        cac:Country/cbc:IdentificationCode: buyer_country                   # BT-55
      cac:PartyTaxScheme[translate(cac:TaxScheme/cbc:ID, 'vat ', 'VAT') = 'VAT']:
        $when: true
        cbc:CompanyID: buyer_vat_id                                         # BT-48
        cac:TaxScheme/cbc:ID: {$value: VAT}
      cac:PartyTaxScheme[translate(cac:TaxScheme/cbc:ID, 'vat ', 'VAT') != 'VAT']:
        $when: true
        cbc:CompanyID: buyer_tax_id                                         # no term of the standard, but in use
        cac:TaxScheme/cbc:ID: *other_tax
      cac:PartyLegalEntity:
        cbc:RegistrationName: buyer_name                                    # BT-44
        cbc:CompanyID: {$column: buyer_legal_id, "@schemeID": buyer_legal_id_scheme}  # BT-47
      cac:Contact:
        cbc:Name: buyer_contact                                             # BT-56
        cbc:Telephone: buyer_phone                                          # BT-57
        cbc:ElectronicMail: buyer_email                                     # BT-58

    cac:PayeeParty:
      cac:PartyIdentification[not(cbc:ID/@schemeID='SEPA')]:
        $when: true
        cbc:ID: {$column: payee_id, "@schemeID": payee_id_scheme}           # BT-60
      cac:PartyIdentification[cbc:ID/@schemeID='SEPA']: {$when: payee_name is not null, cbc:ID: creditor_id}  # BT-90
      cac:PartyName/cbc:Name: payee_name                                    # BT-59
      cac:PartyLegalEntity/cbc:CompanyID: {$column: payee_legal_id, "@schemeID": payee_legal_id_scheme}  # BT-61

    cac:TaxRepresentativeParty:
      cac:PartyName/cbc:Name: representative_name                           # BT-62
      cac:PostalAddress:
        cbc:StreetName: representative_street                               # BT-64
        cbc:AdditionalStreetName: representative_street2                    # BT-65
        cbc:CityName: representative_city                                   # BT-66
        cbc:PostalZone: representative_postcode                             # BT-67
        cbc:CountrySubentity: representative_region                         # BT-68
        cac:AddressLine/cbc:Line: representative_street3                    # BT-164
        cac:Country/cbc:IdentificationCode: representative_country          # BT-69
      cac:PartyTaxScheme:
        cbc:CompanyID: representative_vat_id                                # BT-63
        cac:TaxScheme/cbc:ID: {$value: VAT}

    cac:Delivery:
      cbc:ActualDeliveryDate: delivery_date date                            # BT-72
      cac:DeliveryLocation:
        cbc:ID: {$column: delivery_id, "@schemeID": delivery_id_scheme}     # BT-71
        cac:Address:
          cbc:StreetName: delivery_street                                   # BT-75
          cbc:AdditionalStreetName: delivery_street2                        # BT-76
          cbc:CityName: delivery_city                                       # BT-77
          cbc:PostalZone: delivery_postcode                                 # BT-78
          cbc:CountrySubentity: delivery_region                             # BT-79
          cac:AddressLine/cbc:Line: delivery_street3                        # BT-165
          cac:Country/cbc:IdentificationCode: delivery_country              # BT-80
      cac:DeliveryParty/cac:PartyName/cbc:Name: delivery_name               # BT-70

    # UBL keeps some terms of the whole invoice in its means of payment. Flatten reads them here. Build writes them in the
    # loop below or, if that has no rows, here, under the code 1 for "not defined".
    cac:PaymentMeans[cbc:PaymentMeansCode]:
      $when: count(payment_means) = 0 and needs_payment_means
      cbc:PaymentMeansCode:
        $compute: if(needs_payment_means, 1)
        "@name": {$column: payment_means_text, $many: same}                 # BT-82
      cbc:PaymentDueDate: {$column: due_date date, $many: same, $when: is_credit_note}  # BT-9
      cbc:PaymentID: {$column: payment_reference, $many: same}              # BT-83
      cac:PaymentMandate:
        cbc:ID: {$column: mandate, $many: same}                             # BT-89
        cac:PayerFinancialAccount/cbc:ID: {$column: debited_account, $many: same}  # BT-91
    cac:PaymentMeans:
      $loop: payment_means
      cbc:PaymentMeansCode:
        $column: code                                                       # BT-81
        "@name": {$compute: "if(row_number() = 1, payment_means_text)"}
      cbc:PaymentDueDate: {$compute: "if(row_number() = 1 and is_credit_note, due_date)"}
      cbc:PaymentID: {$compute: payment_reference}
      cac:CardAccount:
        cbc:PrimaryAccountNumberID: card_number                             # BT-87
        cbc:NetworkID: {$value: NA}
        cbc:HolderName: card_holder                                         # BT-88
      cac:PayeeFinancialAccount:
        cbc:ID: account                                                     # BT-84
        cbc:Name: account_name                                              # BT-85
        cac:FinancialInstitutionBranch/cbc:ID: bank                         # BT-86
      cac:PaymentMandate:
        $when: row_number() = 1
        cbc:ID: {$compute: mandate}
        cac:PayerFinancialAccount/cbc:ID: {$compute: debited_account}
    cac:PaymentTerms/cbc:Note: payment_terms                                # BT-20

    cac:AllowanceCharge:
      $loop: allowances_charges                                             # an allowance's term, and a charge's
      cbc:ChargeIndicator: {$column: is_charge boolean, $required: true}
      cbc:AllowanceChargeReasonCode: reason_code                            # BT-98, BT-105
      cbc:AllowanceChargeReason: reason                                     # BT-97, BT-104
      cbc:MultiplierFactorNumeric: percent decimal                          # BT-94, BT-101
      cbc:Amount: amount decimal(2)                                         # BT-92, BT-99
      cbc:BaseAmount: base_amount decimal(2)                                # BT-93, BT-100
      cac:TaxCategory:
        cbc:ID: vat_category                                                # BT-95, BT-102
        cbc:Percent: vat_rate decimal                                       # BT-96, BT-103
        cac:TaxScheme/cbc:ID: {$value: VAT}

    cac:TaxTotal[cac:TaxSubtotal]:
      $when: true
      cbc:TaxAmount: vat_total decimal(2)                                   # BT-110
      cac:TaxSubtotal:
        $loop: vat
        cbc:TaxableAmount: taxable_amount decimal(2)                        # BT-116
        cbc:TaxAmount: vat_amount decimal(2)                                # BT-117
        cac:TaxCategory: &category
          cbc:ID: vat_category                                              # BT-118
          cbc:Percent: vat_rate decimal                                     # BT-119
          cbc:TaxExemptionReasonCode: exemption_code                        # BT-121
          cbc:TaxExemptionReason: exemption_text                            # BT-120
          cac:TaxScheme/cbc:ID: {$value: VAT}
      cac:TaxSubtotal[false()]:                                             # for an invoice that comes with no breakdown
        $loop: computed_vat
        $when: true
        cbc:TaxableAmount: taxable_amount decimal(2)
        cbc:TaxAmount: vat_amount decimal(2)
        cac:TaxCategory: *category
    cac:TaxTotal[not(cac:TaxSubtotal)]:
      $when: true
      cbc:TaxAmount: {$column: vat_total_in_vat_currency decimal(2), "@currencyID": {$ref: vat_currency}}  # BT-111

    cac:LegalMonetaryTotal:
      cbc:LineExtensionAmount: line_total decimal(2)                        # BT-106
      cbc:TaxExclusiveAmount: total_without_vat decimal(2)                  # BT-109
      cbc:TaxInclusiveAmount: total_with_vat decimal(2)                     # BT-112
      cbc:AllowanceTotalAmount: allowance_total decimal(2)                  # BT-107
      cbc:ChargeTotalAmount: charge_total decimal(2)                        # BT-108
      cbc:PrepaidAmount: paid_amount decimal(2)                             # BT-113
      cbc:PayableRoundingAmount: rounding_amount decimal(2)                 # BT-114
      cbc:PayableAmount: amount_due decimal(2)                              # BT-115

    cac:InvoiceLine|cac:CreditNoteLine:
      $loop: lines
      $name: element
      $assert: {a line is in the currency of its invoice: line_currency = currency}
      cbc:ID: line_id                                                       # BT-126
      cbc:Note: note                                                        # BT-127
      cbc:InvoicedQuantity|cbc:CreditedQuantity:
        $name: quantity_element
        $column: quantity decimal                                           # BT-129
        "@unitCode": unit                                                   # BT-130
      cbc:LineExtensionAmount: net_amount decimal(2)                        # BT-131
      cbc:LineExtensionAmount[1]/@currencyID: line_currency                 # only read, for the assertion
      cbc:AccountingCost: accounting_reference                              # BT-133
      cac:InvoicePeriod:
        cbc:StartDate: period_start date                                    # BT-134
        cbc:EndDate: period_end date                                        # BT-135
      cac:OrderLineReference/cbc:LineID: order_line                         # BT-132
      cac:DocumentReference:
        cbc:ID: {$column: object_id, "@schemeID": object_id_scheme}         # BT-128
        cbc:DocumentTypeCode: {$value: 130}
      cac:AllowanceCharge:
        $loop: line_allowances_charges                                      # an allowance's term, and a charge's
        cbc:ChargeIndicator: {$column: is_charge boolean, $required: true}
        cbc:AllowanceChargeReasonCode: reason_code                          # BT-140, BT-145
        cbc:AllowanceChargeReason: reason                                   # BT-139, BT-144
        cbc:MultiplierFactorNumeric: percent decimal                        # BT-138, BT-143
        cbc:Amount: amount decimal(2)                                       # BT-136, BT-141
        cbc:BaseAmount: base_amount decimal(2)                              # BT-137, BT-142
      cac:Item:
        cbc:Description: item_description                                   # BT-154
        cbc:Name: item_name                                                 # BT-153
        cac:BuyersItemIdentification/cbc:ID: buyer_item_id                  # BT-156
        cac:SellersItemIdentification/cbc:ID: seller_item_id                # BT-155
        cac:StandardItemIdentification/cbc:ID: {$column: item_id, "@schemeID": item_id_scheme}  # BT-157
        cac:OriginCountry/cbc:IdentificationCode: origin_country            # BT-159
        cac:CommodityClassification:
          $loop: item_classifications
          cbc:ItemClassificationCode: {$column: code, "@listID": scheme, "@listVersionID": scheme_version}  # BT-158
        cac:ClassifiedTaxCategory:
          cbc:ID: vat_category                                              # BT-151
          cbc:Percent: vat_rate decimal                                     # BT-152
          cac:TaxScheme/cbc:ID: {$value: VAT}
        cac:AdditionalItemProperty:
          $loop: item_attributes
          cbc:Name: name                                                    # BT-160
          cbc:Value: value                                                  # BT-161
      cac:Price:
        cbc:PriceAmount: price decimal                                      # BT-146
        cbc:PriceAmount[1]/@currencyID: line_currency
        cbc:BaseQuantity: {$column: price_quantity decimal, "@unitCode": price_unit}  # BT-149, BT-150
        cac:AllowanceCharge[not(cbc:ChargeIndicator='true' or cbc:ChargeIndicator='1')]:
          $when: true
          cbc:ChargeIndicator: {$value: false}
          cbc:Amount: price_discount decimal                                # BT-147
          cbc:BaseAmount: gross_price decimal                               # BT-148

tables:
  invoices:
    columns: [issuer, number, type_code, issue_date, due_date, currency, vat_currency, vat_point_date, vat_point_code,
      period_start, period_end, specification, business_process,
      buyer_reference, project, contract, purchase_order, sales_order, receiving_advice, despatch_advice, tender,
      object_id, object_id_scheme, accounting_reference,
      seller_name, seller_trading_name, seller_legal_id, seller_legal_id_scheme, seller_vat_id, seller_tax_id,
      seller_legal_information, seller_endpoint, seller_endpoint_scheme, seller_street, seller_street2, seller_street3,
      seller_city, seller_postcode, seller_region, seller_country, seller_contact, seller_phone, seller_email,
      buyer_name, buyer_trading_name, buyer_id, buyer_id_scheme, buyer_legal_id, buyer_legal_id_scheme, buyer_vat_id,
      buyer_tax_id, buyer_endpoint, buyer_endpoint_scheme, buyer_street, buyer_street2, buyer_street3, buyer_city,
      buyer_postcode, buyer_region, buyer_country, buyer_contact, buyer_phone, buyer_email,
      payee_name, payee_id, payee_id_scheme, payee_legal_id, payee_legal_id_scheme,
      representative_name, representative_vat_id, representative_street, representative_street2, representative_street3,
      representative_city, representative_postcode, representative_region, representative_country,
      delivery_name, delivery_id, delivery_id_scheme, delivery_date, delivery_street, delivery_street2, delivery_street3,
      delivery_city, delivery_postcode, delivery_region, delivery_country,
      payment_terms, payment_means_text, payment_reference, mandate, creditor_id, debited_account,
      line_total, allowance_total, charge_total, total_without_vat, vat_total, vat_total_in_vat_currency, total_with_vat,
      paid_amount, rounding_amount, amount_due]
    flatten:
      compute:
        purchase_order: if(purchase_order = 'NA' and sales_order is not null, null, purchase_order)
        vat_total: coalesce(vat_total, if(vat_currency is null, vat_total_in_vat_currency))  # a total with no breakdown
        vat_total_in_vat_currency: if(vat_currency is not null or vat_total_in_vat_currency <> vat_total, vat_total_in_vat_currency)
    build:
      compute:
        specification: coalesce(specification, 'urn:cen.eu:en16931:2017')
        type_code: coalesce(trim(type_code), '380')
        currency: coalesce(currency, error('an invoice needs a currency (BT-5)'))
        seller_name: coalesce(seller_name, error('an invoice needs a seller_name (BT-27)'))
        seller_country: coalesce(seller_country, error('an invoice needs a seller_country (BT-40)'))
        buyer_name: coalesce(buyer_name, error('an invoice needs a buyer_name (BT-44)'))
        buyer_country: coalesce(buyer_country, error('an invoice needs a buyer_country (BT-55)'))
        is_credit_note: type_code in ('81', '83', '261', '262', '296', '308', '381', '396', '420', '458', '502', '503', '532')
        root: if(is_credit_note, 'cn:CreditNote', 'ubl:Invoice')
        purchase_order: coalesce(purchase_order, if(sales_order is not null, 'NA'))  # UBL has no sales order without it
        needs_payment_means: >
          coalesce(payment_means_text, payment_reference, mandate, debited_account) is not null
          or (is_credit_note and due_date is not null)
        # A total that is given stays as it is.
        line_total: if(count(lines) = 0, error('an invoice needs lines (BG-25)'), coalesce(line_total, sum(lines.net_amount)))
        allowance_total: coalesce(allowance_total, if(count(allowances_charges.allowance) > 0, sum(allowances_charges.allowance)))
        charge_total: coalesce(charge_total, if(count(allowances_charges.charge) > 0, sum(allowances_charges.charge)))
        total_without_vat: coalesce(total_without_vat, line_total - coalesce(allowance_total, 0) + coalesce(charge_total, 0))
        vat_total: coalesce(vat_total, sum(vat.vat_amount) + sum(computed_vat.vat_amount))
        total_with_vat: coalesce(total_with_vat, total_without_vat + vat_total)
        amount_due: coalesce(amount_due, total_with_vat - coalesce(paid_amount, 0) + coalesce(rounding_amount, 0))
  notes:
    columns: [issuer, number, subject_code, note]
    flatten:
      compute:
        subject_code: regexp_extract(note, '^#([A-Z]{3})#')
        note: if(subject_code is null, note, substr(note, 6))
    build:
      compute:
        note: concat('#' || nullif(trim(subject_code), '') || '#', note)
  preceding_invoices:
    columns: [issuer, number, reference, issued]
  attachments:
    columns: [issuer, number, reference, description, url, file_name, media_type, content]
  seller_ids:
    columns: [issuer, number, id, scheme]
  payment_means:
    columns: [issuer, number, code, account, account_name, bank, card_number, card_holder]
    build:
      compute:
        code: coalesce(code, error('a means of payment needs a code (BT-81)'))
  allowances_charges:
    columns: [issuer, number, is_charge, amount, base_amount, percent, vat_category, vat_rate, reason, reason_code]
    build:
      compute: &amounts
        amount: coalesce(amount, base_amount * percent / 100, error('an allowance or charge needs an amount'))
        allowance: if(not is_charge, amount)
        charge: if(is_charge, amount)
  vat:
    columns: [issuer, number, vat_category, vat_rate, taxable_amount, vat_amount, exemption_code, exemption_text]
  computed_vat:
    output: false
    build:
      summarize: {of: [lines, allowances_charges], by: [vat_category, vat_rate]}
      join: {table: vat, as: given, by: {issuer: issuer, number: number}, nulls: match, match: first}
      compute:
        taxable_amount: sum(lines.net_amount) - sum(allowances_charges.allowance) + sum(allowances_charges.charge)
        vat_amount: taxable_amount * coalesce(vat_rate, 0) / 100
        exemption_code: >
          case vat_category when 'AE' then 'VATEX-EU-AE' when 'K' then 'VATEX-EU-IC' when 'G' then 'VATEX-EU-G'
          when 'O' then 'VATEX-EU-O' end
        exemption_text: if(vat_category = 'E', nullif(exemption_reason, ''))
      where: given.number is null
  lines:
    columns: [issuer, number, lines_row, line_id, item_name, item_description, quantity, unit, price, price_quantity,
      price_unit, gross_price, price_discount, net_amount, vat_category, vat_rate, note, order_line, period_start,
      period_end, accounting_reference, object_id, object_id_scheme, seller_item_id, buyer_item_id, item_id,
      item_id_scheme, origin_country]
    build:
      compute:
        element: if(is_credit_note, 'cac:CreditNoteLine', 'cac:InvoiceLine')
        quantity_element: if(is_credit_note, 'cbc:CreditedQuantity', 'cbc:InvoicedQuantity')
        line_id: coalesce(line_id, text(row_number()))
        item_name: coalesce(item_name, error('a line needs an item_name (BT-153)'))
        quantity: coalesce(quantity, error('a line needs a quantity (BT-129)'))
        unit: coalesce(unit, 'C62')
        price: coalesce(price, gross_price - coalesce(price_discount, 0), error('a line needs a price (BT-146)'))
        price_discount: coalesce(price_discount, gross_price - price)  # UBL has no gross price without it
        vat_category: coalesce(vat_category, if(vat_rate > 0, 'S'), error('a line needs a vat_category (BT-151)'))
        net_amount: >
          coalesce(net_amount, quantity * price / coalesce(price_quantity, 1)
          - sum(line_allowances_charges.allowance) + sum(line_allowances_charges.charge))
  line_allowances_charges:
    columns: [issuer, number, lines_row, is_charge, amount, base_amount, percent, reason, reason_code]
    build:
      compute: *amounts
  item_classifications:
    columns: [issuer, number, lines_row, code, scheme, scheme_version]
  item_attributes:
    columns: [issuer, number, lines_row, name, value]
