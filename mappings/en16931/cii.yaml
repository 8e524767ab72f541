# EN 16931 invoices and credit notes in UN/CEFACT's Cross Industry Invoice, as ZUGFeRD and Factur-X have it, with all of the
# standard's business terms (BT; it has no BT-4). The tables are those of ubl.yaml, and docs/invoices.md is the guide to
# both. The tree is in CII's order, and needs no schema.
namespaces:
  rsm: urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100
  ram: urn:un:unece:uncefact:data:standard:ReusableAggregateBusinessInformationEntity:100
  qdt: urn:un:unece:uncefact:data:standard:QualifiedDataType:100
  udt: urn:un:unece:uncefact:data:standard:UnqualifiedDataType:100
params:
  exemption_reason: ""                  # BT-120 for category E, where build works out the VAT breakdown

tree:
  rsm:CrossIndustryInvoice:
    $loop: invoices
    $key: [issuer, number]              # two sellers may use the same number
    $whole: true
    $optional: true
    $each: {DateTimeString|DateString: {"@format": {$value: 102}}}
    rsm:ExchangedDocumentContext:
      ram:BusinessProcessSpecifiedDocumentContextParameter/ram:ID: business_process  # BT-23
      ram:GuidelineSpecifiedDocumentContextParameter/ram:ID: specification  # BT-24
    rsm:ExchangedDocument:
      ram:ID: {$column: number, $required: true}                            # BT-1
      ram:TypeCode: {$column: type_code, $trim: true}                       # BT-3
      ram:IssueDateTime/udt:DateTimeString: {$column: issue_date date, $format: yyyyMMdd, $required: true}  # BT-2
      ram:IncludedNote:
        $loop: notes
        ram:Content: note                                                   # BT-22
        ram:SubjectCode: subject_code                                       # BT-21

    rsm:SupplyChainTradeTransaction:
      ram:IncludedSupplyChainTradeLineItem:
        $loop: lines
        ram:AssociatedDocumentLineDocument:
          ram:LineID: line_id                                               # BT-126
          ram:IncludedNote/ram:Content: note                                # BT-127
        ram:SpecifiedTradeProduct:
          ram:GlobalID: {$column: item_id, "@schemeID": item_id_scheme}     # BT-157
          ram:SellerAssignedID: seller_item_id                              # BT-155
          ram:BuyerAssignedID: buyer_item_id                                # BT-156
          ram:Name: item_name                                               # BT-153
          ram:Description: item_description                                 # BT-154
          ram:ApplicableProductCharacteristic:
            $loop: item_attributes
            ram:Description: name                                           # BT-160
            ram:Value: value                                                # BT-161
          ram:DesignatedProductClassification:
            $loop: item_classifications
            ram:ClassCode: {$column: code, "@listID": scheme, "@listVersionID": scheme_version}  # BT-158
          ram:OriginTradeCountry/ram:ID: origin_country                     # BT-159
        ram:SpecifiedLineTradeAgreement:
          ram:BuyerOrderReferencedDocument/ram:LineID: order_line           # BT-132
          ram:GrossPriceProductTradePrice:
            $when: gross_price is not null
            ram:ChargeAmount: gross_price decimal                           # BT-148
            ram:BasisQuantity[not(number() != ../../ram:NetPriceProductTradePrice/ram:BasisQuantity)]:
              $when: true
              $column: price_quantity decimal                               # BT-149 and BT-150 again
              "@unitCode": gross_unit
            ram:AppliedTradeAllowanceCharge[not(ram:ChargeIndicator/udt:Indicator='true')]:
              $when: true
              ram:ChargeIndicator/udt:Indicator: {$value: false}
              ram:ActualAmount: price_discount decimal                      # BT-147
          ram:NetPriceProductTradePrice:
            ram:ChargeAmount: price decimal                                 # BT-146
            ram:BasisQuantity: {$column: price_quantity decimal, "@unitCode": price_unit}  # BT-149, BT-150
        ram:SpecifiedLineTradeDelivery/ram:BilledQuantity: {$column: quantity decimal, "@unitCode": unit}  # BT-129, BT-130
        ram:SpecifiedLineTradeSettlement:
          ram:ApplicableTradeTax:
            ram:TypeCode: {$value: VAT}
            ram:CategoryCode: vat_category                                  # BT-151
            ram:RateApplicablePercent: vat_rate decimal                     # BT-152
          ram:BillingSpecifiedPeriod:
            ram:StartDateTime/udt:DateTimeString: {$column: period_start date, $format: yyyyMMdd}  # BT-134
            ram:EndDateTime/udt:DateTimeString: {$column: period_end date, $format: yyyyMMdd}  # BT-135
          ram:SpecifiedTradeAllowanceCharge:
            $loop: line_allowances_charges                                  # an allowance's term, and a charge's
            ram:ChargeIndicator/udt:Indicator: {$column: is_charge boolean, $required: true}
            ram:CalculationPercent: percent decimal                         # BT-138, BT-143
            ram:BasisAmount: base_amount decimal(2)                         # BT-137, BT-142
            ram:ActualAmount: amount decimal(2)                             # BT-136, BT-141
            ram:ReasonCode: reason_code                                     # BT-140, BT-145
            ram:Reason: reason                                              # BT-139, BT-144
          ram:SpecifiedTradeSettlementLineMonetarySummation/ram:LineTotalAmount: net_amount decimal(2)  # BT-131
          ram:AdditionalReferencedDocument:
            ram:IssuerAssignedID: object_id                                 # BT-128
            ram:TypeCode: {$value: 130}
            ram:ReferenceTypeCode: object_id_scheme
          ram:ReceivableSpecifiedTradeAccountingAccount/ram:ID: accounting_reference  # BT-133

      # An identifier with a scheme is a GlobalID, and any other an ID. Where the standard has room for one value and a
      # document has two, as with these, flatten takes the first that is named here and reports the other.
      ram:ApplicableHeaderTradeAgreement:
        ram:BuyerReference: buyer_reference                                 # BT-10
        ram:SellerTradeParty:
          ram:ID|ram:GlobalID:
            $loop: seller_ids
            $name: element
            $position: place
            $column: id                                                     # BT-29
            "@schemeID": scheme
          ram:Name: seller_name                                             # BT-27
          ram:Name[1]: {$column: issuer, $default: unnamed}  # only read, for the key
          ram:Description: seller_legal_information                         # BT-33
          ram:SpecifiedLegalOrganization:
            ram:ID: {$column: seller_legal_id, "@schemeID": seller_legal_id_scheme}  # BT-30
            ram:TradingBusinessName: seller_trading_name                    # BT-28
          ram:DefinedTradeContact:
            ram:PersonName: seller_contact                                  # BT-41
            ram:DepartmentName[not(../ram:PersonName)]: {$column: seller_contact, $when: false}
            ram:TelephoneUniversalCommunication/ram:CompleteNumber: seller_phone  # BT-42
            ram:EmailURIUniversalCommunication/ram:URIID: seller_email      # BT-43
          ram:PostalTradeAddress:
            ram:PostcodeCode: seller_postcode                               # BT-38
            ram:LineOne: seller_street                                      # BT-35
            ram:LineTwo: seller_street2                                     # BT-36
            ram:LineThree: seller_street3                                   # BT-162
            ram:CityName: seller_city                                       # BT-37
            ram:CountryID: seller_country                                   # BT-40
            ram:CountrySubDivisionName: seller_region                       # BT-39
          ram:URIUniversalCommunication/ram:URIID: {$column: seller_endpoint, "@schemeID": seller_endpoint_scheme}  # BT-34
          ram:SpecifiedTaxRegistration[ram:ID/@schemeID='VA']/ram:ID: seller_vat_id  # BT-31
          ram:SpecifiedTaxRegistration[ram:ID/@schemeID='FC']/ram:ID: seller_tax_id  # BT-32
        ram:BuyerTradeParty:
          ram:GlobalID: {$column: buyer_id, "@schemeID": buyer_id_scheme, $when: buyer_id_scheme is not null}  # BT-46
          ram:ID[not(../ram:GlobalID)]: {$column: buyer_id, $when: buyer_id_scheme is null}
          ram:Name: buyer_name                                              # BT-44
          ram:SpecifiedLegalOrganization:
            ram:ID: {$column: buyer_legal_id, "@schemeID": buyer_legal_id_scheme}  # BT-47
            ram:TradingBusinessName: buyer_trading_name                     # BT-45
          ram:DefinedTradeContact:
            ram:PersonName: buyer_contact                                   # BT-56
            ram:DepartmentName[not(../ram:PersonName)]: {$column: buyer_contact, $when: false}
            ram:TelephoneUniversalCommunication/ram:CompleteNumber: buyer_phone  # BT-57
            ram:EmailURIUniversalCommunication/ram:URIID: buyer_email       # BT-58
          ram:PostalTradeAddress:
            ram:PostcodeCode: buyer_postcode                                # BT-53
            ram:LineOne: buyer_street                                       # BT-50
            ram:LineTwo: buyer_street2                                      # BT-51
            ram:LineThree: buyer_street3                                    # BT-163
            ram:CityName: buyer_city                                        # BT-52
            ram:CountryID: buyer_country                                    # BT-55
            ram:CountrySubDivisionName: buyer_region                        # BT-54
          ram:URIUniversalCommunication/ram:URIID: {$column: buyer_endpoint, "@schemeID": buyer_endpoint_scheme}  # BT-49
          ram:SpecifiedTaxRegistration[ram:ID/@schemeID='VA']/ram:ID: buyer_vat_id  # BT-48
          ram:SpecifiedTaxRegistration[ram:ID/@schemeID='FC']/ram:ID: buyer_tax_id  # no term of the standard, but in use
        ram:SellerTaxRepresentativeTradeParty:
          ram:Name: representative_name                                     # BT-62
          ram:PostalTradeAddress:
            ram:PostcodeCode: representative_postcode                       # BT-67
            ram:LineOne: representative_street                              # BT-64
            ram:LineTwo: representative_street2                             # BT-65
            ram:LineThree: representative_street3                           # BT-164
            ram:CityName: representative_city                               # BT-66
            ram:CountryID: representative_country                           # BT-69
            ram:CountrySubDivisionName: representative_region               # BT-68
          ram:SpecifiedTaxRegistration/ram:ID: {$column: representative_vat_id, "@schemeID": {$value: VA}}  # BT-63
        ram:SellerOrderReferencedDocument/ram:IssuerAssignedID: sales_order  # BT-14
        ram:BuyerOrderReferencedDocument/ram:IssuerAssignedID: purchase_order  # BT-13
        ram:ContractReferencedDocument/ram:IssuerAssignedID: contract       # BT-12
        ram:AdditionalReferencedDocument[ram:TypeCode='50']:
          ram:IssuerAssignedID: tender                                      # BT-17
          ram:TypeCode: {$value: 50}
        ram:AdditionalReferencedDocument[ram:TypeCode='130']:
          ram:IssuerAssignedID: object_id                                   # BT-18
          ram:TypeCode: {$value: 130}
          ram:ReferenceTypeCode: object_id_scheme
        ram:AdditionalReferencedDocument[not(ram:TypeCode='50' or ram:TypeCode='130')]:
          $loop: attachments
          $when: true
          ram:IssuerAssignedID: reference                                   # BT-122
          ram:URIID: url                                                    # BT-124
          ram:TypeCode: {$value: 916}
          ram:Name: description                                             # BT-123
          ram:AttachmentBinaryObject:
            $column: content binary                                         # BT-125
            "@mimeCode": media_type
            "@filename": file_name
        ram:SpecifiedProcuringProject:
          ram:ID: project                                                   # BT-11
          ram:Name: {$value: Project reference}

      ram:ApplicableHeaderTradeDelivery:
        $null: empty
        ram:ShipToTradeParty:
          ram:GlobalID: {$column: delivery_id, "@schemeID": delivery_id_scheme, $when: delivery_id_scheme is not null}  # BT-71
          ram:ID[not(../ram:GlobalID)]: {$column: delivery_id, $when: delivery_id_scheme is null}
          ram:Name: delivery_name                                           # BT-70
          ram:PostalTradeAddress:
            ram:PostcodeCode: delivery_postcode                             # BT-78
            ram:LineOne: delivery_street                                    # BT-75
            ram:LineTwo: delivery_street2                                   # BT-76
            ram:LineThree: delivery_street3                                 # BT-165
            ram:CityName: delivery_city                                     # BT-77
            ram:CountryID: delivery_country                                 # BT-80
            ram:CountrySubDivisionName: delivery_region                     # BT-79
        ram:ActualDeliverySupplyChainEvent/ram:OccurrenceDateTime/udt:DateTimeString:
          $column: delivery_date date                                       # BT-72
          $format: yyyyMMdd
        ram:DespatchAdviceReferencedDocument/ram:IssuerAssignedID: despatch_advice  # BT-16
        ram:ReceivingAdviceReferencedDocument/ram:IssuerAssignedID: receiving_advice  # BT-15

      ram:ApplicableHeaderTradeSettlement:
        ram:CreditorReferenceID: creditor_id                                # BT-90
        ram:PaymentReference: {$column: payment_reference, $many: same}     # BT-83
        ram:TaxCurrencyCode: vat_currency                                   # BT-6
        ram:InvoiceCurrencyCode: currency                                   # BT-5
        ram:PayeeTradeParty:
          ram:GlobalID: {$column: payee_id, "@schemeID": payee_id_scheme, $when: payee_id_scheme is not null}  # BT-60
          ram:ID[not(../ram:GlobalID)]: {$column: payee_id, $when: payee_id_scheme is null}
          ram:Name: payee_name                                              # BT-59
          ram:SpecifiedLegalOrganization/ram:ID: {$column: payee_legal_id, "@schemeID": payee_legal_id_scheme}  # BT-61

        # CII keeps some terms of the whole invoice in its means of payment. Flatten reads them here. Build writes them in
        # the loop below or, if that has no rows, here, under the code 1 for "not defined".
        ram:SpecifiedTradeSettlementPaymentMeans[ram:TypeCode]:
          $when: count(payment_means) = 0 and needs_payment_means
          ram:TypeCode: {$compute: "if(needs_payment_means, 1)"}
          ram:Information: {$column: payment_means_text, $many: same}       # BT-82
          ram:PayerPartyDebtorFinancialAccount/ram:IBANID: {$column: debited_account, $many: same}  # BT-91
        ram:SpecifiedTradeSettlementPaymentMeans:
          $loop: payment_means
          ram:TypeCode: code                                                # BT-81
          ram:Information: {$compute: payment_means_text}
          ram:ApplicableTradeSettlementFinancialCard:
            ram:ID: card_number                                             # BT-87
            ram:CardholderName: card_holder                                 # BT-88
          ram:PayerPartyDebtorFinancialAccount/ram:IBANID: {$compute: "if(row_number() = 1, debited_account)"}
          ram:PayeePartyCreditorFinancialAccount:
            ram:IBANID: {$column: account, $when: is_iban}                  # BT-84
            ram:AccountName: account_name                                   # BT-85
            ram:ProprietaryID[not(../ram:IBANID)]: {$column: account, $when: not is_iban}
          ram:PayeeSpecifiedCreditorFinancialInstitution/ram:BICID: bank    # BT-86

        # These two terms of the whole invoice stand in the VAT breakdown. Flatten reads them here.
        ram:ApplicableTradeTax[ram:TaxPointDate or ram:DueDateTypeCode]:
          ram:TaxPointDate/udt:DateString: {$column: vat_point_date date, $format: yyyyMMdd, $many: same}  # BT-7
          ram:DueDateTypeCode: {$column: vat_point_code, $many: same, $trim: true}  # BT-8
        ram:ApplicableTradeTax:
          $loop: vat
          ram:CalculatedAmount: vat_amount decimal(2)                       # BT-117
          ram:TypeCode: {$value: VAT}
          ram:ExemptionReason: exemption_text                               # BT-120
          ram:BasisAmount: taxable_amount decimal(2)                        # BT-116
          ram:CategoryCode: vat_category                                    # BT-118
          ram:ExemptionReasonCode: exemption_code                           # BT-121
          ram:TaxPointDate/udt:DateString: &vat_point {$compute: "if(row_number() = 1, vat_point_date)", $format: yyyyMMdd}
          ram:DueDateTypeCode: {$compute: vat_point_code}
          ram:RateApplicablePercent: vat_rate decimal                       # BT-119
        ram:ApplicableTradeTax[false()]:                                    # for an invoice that comes with no breakdown
          $loop: computed_vat
          $when: true
          ram:CalculatedAmount: vat_amount decimal(2)
          ram:TypeCode: {$value: VAT}
          ram:ExemptionReason: exemption_text
          ram:BasisAmount: taxable_amount decimal(2)
          ram:CategoryCode: vat_category
          ram:ExemptionReasonCode: exemption_code
          ram:TaxPointDate/udt:DateString: *vat_point
          ram:DueDateTypeCode: {$compute: vat_point_code}
          ram:RateApplicablePercent: vat_rate decimal

        ram:BillingSpecifiedPeriod:
          ram:StartDateTime/udt:DateTimeString: {$column: period_start date, $format: yyyyMMdd}  # BT-73
          ram:EndDateTime/udt:DateTimeString: {$column: period_end date, $format: yyyyMMdd}  # BT-74
        ram:SpecifiedTradeAllowanceCharge:
          $loop: allowances_charges                                         # an allowance's term, and a charge's
          ram:ChargeIndicator/udt:Indicator: {$column: is_charge boolean, $required: true}
          ram:CalculationPercent: percent decimal                           # BT-94, BT-101
          ram:BasisAmount: base_amount decimal(2)                           # BT-93, BT-100
          ram:ActualAmount: amount decimal(2)                               # BT-92, BT-99
          ram:ReasonCode: reason_code                                       # BT-98, BT-105
          ram:Reason: reason                                                # BT-97, BT-104
          ram:CategoryTradeTax:
            ram:TypeCode: {$value: VAT}
            ram:CategoryCode: vat_category                                  # BT-95, BT-102
            ram:RateApplicablePercent: vat_rate decimal                     # BT-96, BT-103
        ram:SpecifiedTradePaymentTerms:
          ram:Description: payment_terms                                    # BT-20
          ram:DueDateDateTime/udt:DateTimeString: {$column: due_date date, $format: yyyyMMdd, $many: same}  # BT-9
          ram:DirectDebitMandateID: {$column: mandate, $many: same}         # BT-89
        ram:SpecifiedTradeSettlementHeaderMonetarySummation:
          ram:LineTotalAmount: line_total decimal(2)                        # BT-106
          ram:ChargeTotalAmount: charge_total decimal(2)                    # BT-108
          ram:AllowanceTotalAmount: allowance_total decimal(2)              # BT-107
          ram:TaxBasisTotalAmount: total_without_vat decimal(2)             # BT-109
          ram:TaxTotalAmount[not(@currencyID != ../../ram:InvoiceCurrencyCode)]:
            $when: true
            $column: vat_total decimal(2)                                   # BT-110
            $many: same
            "@currencyID": {$ref: currency}
          ram:TaxTotalAmount[@currencyID != ../../ram:InvoiceCurrencyCode]:
            $when: true
            $column: vat_total_in_vat_currency decimal(2)                   # BT-111
            "@currencyID": {$ref: vat_currency}
          ram:RoundingAmount: rounding_amount decimal(2)                    # BT-114
          ram:GrandTotalAmount: total_with_vat decimal(2)                   # BT-112
          ram:TotalPrepaidAmount: paid_amount decimal(2)                    # BT-113
          ram:DuePayableAmount: amount_due decimal(2)                       # BT-115
        ram:InvoiceReferencedDocument:
          $loop: preceding_invoices
          ram:IssuerAssignedID: reference                                   # BT-25
          ram:FormattedIssueDateTime/qdt:DateTimeString: {$column: issued date, $format: yyyyMMdd}  # BT-26
        ram:ReceivableSpecifiedTradeAccountingAccount/ram:ID: accounting_reference  # BT-19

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
        # The tables have UBL's codes.
        vat_point_code: case vat_point_code when '5' then '3' when '29' then '35' when '72' then '432' else vat_point_code end
    build:
      compute:
        specification: coalesce(specification, 'urn:cen.eu:en16931:2017')
        type_code: coalesce(trim(type_code), '380')
        currency: coalesce(currency, error('an invoice needs a currency (BT-5)'))
        seller_name: coalesce(seller_name, error('an invoice needs a seller_name (BT-27)'))
        seller_country: coalesce(seller_country, error('an invoice needs a seller_country (BT-40)'))
        buyer_name: coalesce(buyer_name, error('an invoice needs a buyer_name (BT-44)'))
        buyer_country: coalesce(buyer_country, error('an invoice needs a buyer_country (BT-55)'))
        vat_point_code: case vat_point_code when '3' then '5' when '35' then '29' when '432' then '72' else vat_point_code end
        # CII cannot state the VAT twice in one currency.
        repeats_vat: vat_currency = currency and coalesce(vat_total_in_vat_currency = vat_total, vat_total_in_vat_currency is null)
        vat_currency: if(repeats_vat, null, vat_currency)
        vat_total_in_vat_currency: if(repeats_vat, null, vat_total_in_vat_currency)
        needs_payment_means: coalesce(payment_means_text, debited_account) is not null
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
  preceding_invoices:
    columns: [issuer, number, reference, issued]
  attachments:
    columns: [issuer, number, reference, description, url, file_name, media_type, content]
  seller_ids:
    columns: [issuer, number, id, scheme]
    build:
      compute:
        element: if(scheme is null, 'ram:ID', 'ram:GlobalID')
        place: if(scheme is null, 1, 2)
  payment_means:
    columns: [issuer, number, code, account, account_name, bank, card_number, card_holder]
    build:
      compute:
        code: coalesce(code, error('a means of payment needs a code (BT-81)'))
        is_iban: regexp_like(account, '^[A-Z]{2}[0-9]{2}[A-Z0-9 ]{11,}$')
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
    flatten:
      compute:
        price_unit: coalesce(price_unit, gross_unit)
    build:
      compute:
        line_id: coalesce(line_id, text(row_number()))
        item_name: coalesce(item_name, error('a line needs an item_name (BT-153)'))
        quantity: coalesce(quantity, error('a line needs a quantity (BT-129)'))
        unit: coalesce(unit, 'C62')
        price: coalesce(price, gross_price - coalesce(price_discount, 0), error('a line needs a price (BT-146)'))
        gross_price: coalesce(gross_price, price + price_discount)     # CII has no discount without it
        gross_unit: price_unit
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
