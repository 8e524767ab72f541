# A NACHA file of US bank payments, to XML and back: fixed width, codes at several positions, filler lines.
#   xmlmap build mappings/nacha/payroll.ach -m mappings/nacha.yaml -o out/payroll.xml
#   xmlmap flatten out/payroll.xml -m mappings/nacha.yaml -o out/payroll.ach
#
# Identifiers stay text, with their zeros, and so does the effective date, which may be blank or all zeros. Counts,
# totals and hashes are checked both ways. ADV batches, which only ACH operators make, have wider amounts and are refused.
text: {encoding: US-ASCII, filler: "9", blocking-factor: 10}

tree:
  AchFile:
    FileHeader: {
      $loop: file_header, PriorityCode: priority_code, ImmediateDestination: immediate_destination,
      ImmediateOrigin: immediate_origin, CreationDate: creation_date date, CreationTime: creation_time,
      FileIdModifier: file_id_modifier, RecordSize: record_size, BlockingFactor: blocking_factor,
      FormatCode: format_code, DestinationName: destination_name, OriginName: origin_name,
      ReferenceCode: reference_code}
    Batches/Batch:
      $loop: batch
      $position: position
      ServiceClass: service_class
      CompanyName: company_name
      CompanyDiscretionaryData: company_discretionary_data
      CompanyId: company_id
      EntryClass: entry_class
      EntryDescription: entry_description
      DescriptiveDate: descriptive_date
      EffectiveDate: effective_date
      SettlementDate: settlement_date
      OriginatorStatus: originator_status
      OriginatingDfi: originating_dfi
      BatchNumber: batch_number
      Entry:
        $loop: entry
        TransactionCode: transaction_code
        ReceivingDfi: receiving_dfi
        CheckDigit: check_digit
        AccountNumber: account_number
        Amount: amount decimal(2)
        IdentificationNumber: identification_number
        ReceiverName: receiver_name
        DiscretionaryData: discretionary_data
        AddendaIndicator: addenda_indicator
        TraceNumber: trace_number
        Terminal: {
          $loop: terminal, Reference1: reference_1, Reference2: reference_2, TerminalId: terminal_id,
          SerialNumber: serial_number, TransactionDate: transaction_date,
          AuthorizationOrExpiry: authorization_or_expiry, Location: location, City: city, State: state,
          TraceNumber: trace_number}
        Addenda: {
          $loop: addenda, PaymentInformation: payment_information, AddendaSequence: addenda_sequence,
          EntrySequence: entry_sequence}
        Change: {
          $loop: change, ChangeCode: change_code, OriginalTraceNumber: original_trace_number, Reserved: reserved,
          OriginalReceivingDfi: original_receiving_dfi, CorrectedData: corrected_data, Reserved2: reserved_2,
          TraceNumber: trace_number}
        Return: {
          $loop: return, ReturnReason: return_reason, OriginalTraceNumber: original_trace_number,
          DateOfDeath: date_of_death, OriginalReceivingDfi: original_receiving_dfi, Information: information,
          TraceNumber: trace_number}
      Control: {
        $loop: batch_control, ServiceClass: service_class, EntryAddendaCount: entry_addenda_count integer,
        EntryHash: entry_hash, TotalDebit: total_debit decimal(2), TotalCredit: total_credit decimal(2),
        CompanyId: company_id, AuthenticationCode: authentication_code, Reserved: reserved,
        OriginatingDfi: originating_dfi, BatchNumber: batch_number}
    # Corporate trade exchange: the entry counts its addenda.
    Batches/CtxBatch:
      $loop: ctx_batch
      $position: position
      ServiceClass: service_class
      CompanyName: company_name
      CompanyDiscretionaryData: company_discretionary_data
      CompanyId: company_id
      EntryDescription: entry_description
      DescriptiveDate: descriptive_date
      EffectiveDate: effective_date
      SettlementDate: settlement_date
      OriginatorStatus: originator_status
      OriginatingDfi: originating_dfi
      BatchNumber: batch_number
      Entry:
        $loop: ctx_entry
        TransactionCode: transaction_code
        ReceivingDfi: receiving_dfi
        CheckDigit: check_digit
        AccountNumber: account_number
        Amount: amount decimal(2)
        IdentificationNumber: identification_number
        AddendaCount: addenda_count
        ReceiverName: receiver_name
        Reserved: reserved
        DiscretionaryData: discretionary_data
        AddendaIndicator: addenda_indicator
        TraceNumber: trace_number
        Addenda: {
          $loop: ctx_addenda, PaymentInformation: payment_information, AddendaSequence: addenda_sequence,
          EntrySequence: entry_sequence}
        Change: {
          $loop: ctx_change, ChangeCode: change_code, OriginalTraceNumber: original_trace_number, Reserved: reserved,
          OriginalReceivingDfi: original_receiving_dfi, CorrectedData: corrected_data, Reserved2: reserved_2,
          TraceNumber: trace_number}
        Return: {
          $loop: ctx_return, ReturnReason: return_reason, OriginalTraceNumber: original_trace_number,
          DateOfDeath: date_of_death, OriginalReceivingDfi: original_receiving_dfi, Information: information,
          TraceNumber: trace_number}
      Control: {
        $loop: ctx_batch_control, ServiceClass: service_class, EntryAddendaCount: entry_addenda_count integer,
        EntryHash: entry_hash, TotalDebit: total_debit decimal(2), TotalCredit: total_credit decimal(2),
        CompanyId: company_id, AuthenticationCode: authentication_code, Reserved: reserved,
        OriginatingDfi: originating_dfi, BatchNumber: batch_number}
    # International payments, and notifications of change for them (IATCOR).
    Batches/IatBatch:
      $loop: iat_batch
      $position: position
      ServiceClass: service_class
      IatIndicator: iat_indicator
      ExchangeIndicator: exchange_indicator
      ExchangeReferenceIndicator: exchange_reference_indicator
      ExchangeReference: exchange_reference
      DestinationCountry: destination_country
      OriginatorId: originator_id
      EntryClass: {$column: entry_class, $default: IAT}
      EntryDescription: entry_description
      OriginatingCurrency: originating_currency
      DestinationCurrency: destination_currency
      EffectiveDate: effective_date
      SettlementDate: settlement_date
      OriginatorStatus: originator_status
      OriginatingDfi: originating_dfi
      BatchNumber: batch_number
      Entry:
        $loop: iat_entry
        TransactionCode: transaction_code
        ReceivingDfi: receiving_dfi
        CheckDigit: check_digit
        AddendaCount: addenda_count
        Reserved: reserved
        Amount: amount decimal(2)
        AccountNumber: account_number
        Reserved2: reserved_2
        GatewayScreening: gateway_screening
        SecondaryScreening: secondary_screening
        AddendaIndicator: addenda_indicator
        TraceNumber: trace_number
        Payment: {
          $loop: iat_payment, TransactionType: transaction_type, ForeignAmount: foreign_amount,
          ForeignTraceNumber: foreign_trace_number, ReceiverName: receiver_name, Reserved: reserved,
          EntrySequence: entry_sequence}
        Originator: {
          $loop: iat_originator, Name: name, Street: street, Reserved: reserved, EntrySequence: entry_sequence}
        OriginatorPlace: {
          $loop: iat_originator_place, CityState: city_state, CountryPostalCode: country_postal_code,
          Reserved: reserved, EntrySequence: entry_sequence}
        OriginatingBank: {
          $loop: iat_originating_bank, Name: name, IdQualifier: id_qualifier, Id: id, Country: country,
          Reserved: reserved, EntrySequence: entry_sequence}
        ReceivingBank: {
          $loop: iat_receiving_bank, Name: name, IdQualifier: id_qualifier, Id: id, Country: country,
          Reserved: reserved, EntrySequence: entry_sequence}
        Receiver: {
          $loop: iat_receiver, IdentificationNumber: identification_number, Street: street, Reserved: reserved,
          EntrySequence: entry_sequence}
        ReceiverPlace: {
          $loop: iat_receiver_place, CityState: city_state, CountryPostalCode: country_postal_code,
          Reserved: reserved, EntrySequence: entry_sequence}
        Remittance: {
          $loop: iat_remittance, PaymentInformation: payment_information, AddendaSequence: addenda_sequence,
          EntrySequence: entry_sequence}
        CorrespondentBank: {
          $loop: iat_correspondent_bank, Name: name, IdQualifier: id_qualifier, Id: id, Country: country,
          Reserved: reserved, AddendaSequence: addenda_sequence, EntrySequence: entry_sequence}
        Change: {
          $loop: iat_change, ChangeCode: change_code, OriginalTraceNumber: original_trace_number, Reserved: reserved,
          OriginalReceivingDfi: original_receiving_dfi, CorrectedData: corrected_data, Reserved2: reserved_2,
          TraceNumber: trace_number}
        Return: {
          $loop: iat_return, ReturnReason: return_reason, OriginalTraceNumber: original_trace_number,
          DateOfDeath: date_of_death, OriginalReceivingDfi: original_receiving_dfi, Information: information,
          TraceNumber: trace_number}
      Control: {
        $loop: iat_batch_control, ServiceClass: service_class, EntryAddendaCount: entry_addenda_count integer,
        EntryHash: entry_hash, TotalDebit: total_debit decimal(2), TotalCredit: total_credit decimal(2),
        CompanyId: company_id, AuthenticationCode: authentication_code, Reserved: reserved,
        OriginatingDfi: originating_dfi, BatchNumber: batch_number}
    FileControl: {
      $loop: file_control, BatchCount: batch_count integer, BlockCount: block_count integer,
      EntryAddendaCount: entry_addenda_count integer, EntryHash: entry_hash, TotalDebit: total_debit decimal(2),
      TotalCredit: total_credit decimal(2), Reserved: reserved}

tables:
  file_header:
    record: "1"
    occurs: 1
    columns: [
      {name: priority_code, width: 2}, {name: immediate_destination, width: 10}, {name: immediate_origin, width: 10},
      {name: creation_date, width: 6, format: yyMMdd}, {name: creation_time, width: 4},
      {name: file_id_modifier, width: 1}, {name: record_size, width: 3}, {name: blocking_factor, width: 2},
      {name: format_code, width: 1}, {name: destination_name, width: 23}, {name: origin_name, width: 23},
      {name: reference_code, width: 8}]
  batch:
    record: "5"
    build:
      where: case when entry_class = 'ADV' then error('ADV batches have another layout') else true end
    columns: [
      {name: service_class, width: 3}, {name: company_name, width: 16}, {name: company_discretionary_data, width: 20},
      {name: company_id, width: 10}, {name: entry_class, width: 3}, {name: entry_description, width: 10},
      {name: descriptive_date, width: 6}, {name: effective_date, width: 6}, {name: settlement_date, width: 3},
      {name: originator_status, width: 1}, {name: originating_dfi, width: 8}, {name: batch_number, width: 7}]
  entry:
    record: "6"
    columns: [
      {name: transaction_code, width: 2}, {name: receiving_dfi, width: 8}, {name: check_digit, width: 1},
      {name: account_number, width: 17}, {name: amount, width: 10, pad: 0, implied-decimals: 2},
      {name: identification_number, width: 15}, {name: receiver_name, width: 22},
      {name: discretionary_data, width: 2}, {name: addenda_indicator, width: 1}, {name: trace_number, width: 15}]
  terminal:
    record: "702"
    columns: [
      {name: reference_1, width: 7}, {name: reference_2, width: 3}, {name: terminal_id, width: 6},
      {name: serial_number, width: 6}, {name: transaction_date, width: 4}, {name: authorization_or_expiry, width: 6},
      {name: location, width: 27}, {name: city, width: 15}, {name: state, width: 2}, {name: trace_number, width: 15}]
  addenda:
    record: "705"
    columns: &addenda [
      {name: payment_information, width: 80}, {name: addenda_sequence, width: 4}, {name: entry_sequence, width: 7}]
  change:
    record: "798"
    columns: &change [
      {name: change_code, width: 3}, {name: original_trace_number, width: 15}, {name: reserved, width: 6},
      {name: original_receiving_dfi, width: 8}, {name: corrected_data, width: 35}, {name: reserved_2, width: 9},
      {name: trace_number, width: 15}]
  return:
    record: "799"
    columns: &return [
      {name: return_reason, width: 3}, {name: original_trace_number, width: 15}, {name: date_of_death, width: 6},
      {name: original_receiving_dfi, width: 8}, {name: information, width: 44}, {name: trace_number, width: 15}]
  batch_control:
    record: "8"
    occurs: 1
    check:
      entry_addenda_count: count(entry) + count(terminal) + count(addenda) + count(change) + count(return)
      entry_hash: &hash sum(integer(receiving_dfi)) % 10000000000
      total_debit: &debit sum(amount) filter (where right(transaction_code, 1) >= '5')
      total_credit: &credit sum(amount) filter (where right(transaction_code, 1) < '5')
    columns: &batch_control [
      {name: service_class, width: 3}, {name: entry_addenda_count, width: 6, pad: 0}, {name: entry_hash, width: 10},
      {name: total_debit, width: 12, pad: 0, implied-decimals: 2},
      {name: total_credit, width: 12, pad: 0, implied-decimals: 2}, {name: company_id, width: 10},
      {name: authentication_code, width: 19}, {name: reserved, width: 6}, {name: originating_dfi, width: 8},
      {name: batch_number, width: 7}]
  ctx_batch:
    record: {1: "5", 51: CTX}
    columns: [
      {name: service_class, width: 3}, {name: company_name, width: 16}, {name: company_discretionary_data, width: 20},
      {name: company_id, width: 10}, {name: entry_description, width: 10}, {name: descriptive_date, width: 6},
      {name: effective_date, width: 6}, {name: settlement_date, width: 3}, {name: originator_status, width: 1},
      {name: originating_dfi, width: 8}, {name: batch_number, width: 7}]
  ctx_entry:
    record: "6"
    columns: [
      {name: transaction_code, width: 2}, {name: receiving_dfi, width: 8}, {name: check_digit, width: 1},
      {name: account_number, width: 17}, {name: amount, width: 10, pad: 0, implied-decimals: 2},
      {name: identification_number, width: 15}, {name: addenda_count, width: 4}, {name: receiver_name, width: 16},
      {name: reserved, width: 2}, {name: discretionary_data, width: 2}, {name: addenda_indicator, width: 1},
      {name: trace_number, width: 15}]
  ctx_addenda: {record: "705", columns: *addenda}
  ctx_change: {record: "798", columns: *change}
  ctx_return: {record: "799", columns: *return}
  ctx_batch_control:
    record: "8"
    occurs: 1
    check:
      entry_addenda_count: count(ctx_entry) + count(ctx_addenda) + count(ctx_change) + count(ctx_return)
      entry_hash: *hash
      total_debit: *debit
      total_credit: *credit
    columns: *batch_control
  iat_batch:
    record: "5"
    has-any: {5: "IATCOR          ", 51: IAT}
    columns: [
      {name: service_class, width: 3}, {name: iat_indicator, width: 16}, {name: exchange_indicator, width: 2},
      {name: exchange_reference_indicator, width: 1}, {name: exchange_reference, width: 15},
      {name: destination_country, width: 2}, {name: originator_id, width: 10}, {name: entry_class, width: 3},
      {name: entry_description, width: 10}, {name: originating_currency, width: 3},
      {name: destination_currency, width: 3}, {name: effective_date, width: 6}, {name: settlement_date, width: 3},
      {name: originator_status, width: 1}, {name: originating_dfi, width: 8}, {name: batch_number, width: 7}]
  iat_entry:
    record: "6"
    columns: [
      {name: transaction_code, width: 2}, {name: receiving_dfi, width: 8}, {name: check_digit, width: 1},
      {name: addenda_count, width: 4}, {name: reserved, width: 13},
      {name: amount, width: 10, pad: 0, implied-decimals: 2}, {name: account_number, width: 35},
      {name: reserved_2, width: 2}, {name: gateway_screening, width: 1}, {name: secondary_screening, width: 1},
      {name: addenda_indicator, width: 1}, {name: trace_number, width: 15}]
  iat_payment:
    record: "710"
    columns: [
      {name: transaction_type, width: 3}, {name: foreign_amount, width: 18}, {name: foreign_trace_number, width: 22},
      {name: receiver_name, width: 35}, {name: reserved, width: 6}, {name: entry_sequence, width: 7}]
  iat_originator:
    record: "711"
    columns: [
      {name: name, width: 35}, {name: street, width: 35}, {name: reserved, width: 14},
      {name: entry_sequence, width: 7}]
  iat_originator_place:
    record: "712"
    columns: &place [
      {name: city_state, width: 35}, {name: country_postal_code, width: 35}, {name: reserved, width: 14},
      {name: entry_sequence, width: 7}]
  iat_originating_bank:
    record: "713"
    columns: &bank [
      {name: name, width: 35}, {name: id_qualifier, width: 2}, {name: id, width: 34}, {name: country, width: 3},
      {name: reserved, width: 10}, {name: entry_sequence, width: 7}]
  iat_receiving_bank: {record: "714", columns: *bank}
  iat_receiver:
    record: "715"
    columns: [
      {name: identification_number, width: 15}, {name: street, width: 35}, {name: reserved, width: 34},
      {name: entry_sequence, width: 7}]
  iat_receiver_place: {record: "716", columns: *place}
  iat_remittance: {record: "717", columns: *addenda}
  iat_correspondent_bank:
    record: "718"
    columns: [
      {name: name, width: 35}, {name: id_qualifier, width: 2}, {name: id, width: 34}, {name: country, width: 3},
      {name: reserved, width: 6}, {name: addenda_sequence, width: 4}, {name: entry_sequence, width: 7}]
  iat_change: {record: "798", columns: *change}
  iat_return: {record: "799", columns: *return}
  iat_batch_control:
    record: "8"
    occurs: 1
    check:
      entry_addenda_count: >
        count(iat_entry) + count(iat_payment) + count(iat_originator) + count(iat_originator_place) +
        count(iat_originating_bank) + count(iat_receiving_bank) + count(iat_receiver) + count(iat_receiver_place) +
        count(iat_remittance) + count(iat_correspondent_bank) + count(iat_change) + count(iat_return)
      entry_hash: *hash
      total_debit: *debit
      total_credit: *credit
    columns: *batch_control
  file_control:
    record: "9"
    occurs: 1
    check:
      batch_count: count(batch) + count(ctx_batch) + count(iat_batch)
      entry_addenda_count: >
        sum(batch_control.entry_addenda_count) + sum(ctx_batch_control.entry_addenda_count) +
        sum(iat_batch_control.entry_addenda_count)
      block_count: ceil((2 + 2 * batch_count + entry_addenda_count) / 10)
      entry_hash: >
        (sum(batch_control.entry_hash) + sum(ctx_batch_control.entry_hash) + sum(iat_batch_control.entry_hash))
        % 10000000000
      total_debit: sum(batch_control.total_debit) + sum(ctx_batch_control.total_debit) + sum(iat_batch_control.total_debit)
      total_credit: >
        sum(batch_control.total_credit) + sum(ctx_batch_control.total_credit) + sum(iat_batch_control.total_credit)
    columns: [
      {name: batch_count, width: 6, pad: 0}, {name: block_count, width: 6, pad: 0},
      {name: entry_addenda_count, width: 8, pad: 0}, {name: entry_hash, width: 10},
      {name: total_debit, width: 12, pad: 0, implied-decimals: 2},
      {name: total_credit, width: 12, pad: 0, implied-decimals: 2}, {name: reserved, width: 39}]
