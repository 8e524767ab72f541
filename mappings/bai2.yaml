# A BAI2 bank statement, to XML and back: a terminator, continuation lines, fields that repeat or depend on another, and
# a text that runs to the end of the line, slashes and all.
#   xmlmap build mappings/bai2/statement.bai -m mappings/bai2.yaml -o out/statement.xml
#   xmlmap flatten out/statement.xml -m mappings/bai2.yaml -o out/statement.bai
#
# Amounts are in the currency's smallest unit, and stay as the bank spelt them. The trailers are checked both ways.
# They count continuation lines too, so `@fields` keeps where a record was broken, and a line break in a text starts a
# continuation line.
text: {delimiter: ",", terminator: /, continuation: "88", ragged: true, date-format: yyMMdd}

tree:
  Bai2:
    Header:
      $loop: header
      "@fields": fields
      Sender: sender
      Receiver: receiver
      CreationDate: creation_date date
      CreationTime: creation_time
      FileId: file_id
      RecordLength: record_length
      BlockSize: block_size
      Version: version
    Group:
      $loop: group
      "@fields": fields
      UltimateReceiver: ultimate_receiver
      Originator: originator
      Status: status
      AsOfDate: as_of_date date
      AsOfTime: as_of_time
      Currency: currency
      AsOfModifier: as_of_modifier
      Account:
        $loop: account
        "@fields": fields
        Number: number
        Currency: currency
        Summary:
          $loop: summary
          TypeCode: type_code
          Amount: amount
          ItemCount: item_count
          FundsType: funds_type
          ValueDate: value_date date
          ValueTime: value_time
          Immediate: immediate
          OneDay: one_day
          Later: later
          Availability: {$loop: summary_availability, Days: days, Amount: amount}
        Transaction:
          $loop: transaction
          "@fields": fields
          TypeCode: type_code
          Amount: amount
          FundsType: funds_type
          ValueDate: value_date date
          ValueTime: value_time
          Immediate: immediate
          OneDay: one_day
          Later: later
          Availability: {$loop: availability, Days: days, Amount: amount}
          BankReference: bank_reference
          CustomerReference: customer_reference
          Text: text
        Trailer: {$loop: account_trailer, ControlTotal: control_total, Records: records}
      Trailer: {$loop: group_trailer, ControlTotal: control_total, Accounts: accounts, Records: records}
    Trailer: {$loop: trailer, ControlTotal: control_total, Groups: groups, Records: records}

tables:
  header:
    record: "01"
    occurs: 1
    columns: [sender, receiver, creation_date, creation_time, file_id, record_length, block_size, version,
              &fields {name: fields, holds: field-counts}]
  group:
    record: "02"
    columns: [ultimate_receiver, originator, status, as_of_date, as_of_time, currency, as_of_modifier, *fields]
  account: {record: "03", columns: [number, currency, *fields]}
  summary:
    repeat: {after: currency}
    columns:
      - type_code
      - amount
      - item_count
      - funds_type
      - &value_date {name: value_date, when: {funds_type: V}}
      - &value_time {name: value_time, when: {funds_type: V}}
      - &immediate {name: immediate, when: {funds_type: S}}
      - &one_day {name: one_day, when: {funds_type: S}}
      - &later {name: later, when: {funds_type: S}}
  summary_availability: {repeat: &distributed {after: funds_type, when: {funds_type: D}, counted: true}}
  transaction:
    record: "16"
    columns: [type_code, amount, funds_type, *value_date, *value_time, *immediate, *one_day, *later,
              bank_reference, customer_reference, {name: text, holds: free-text}, *fields]
  availability: {repeat: *distributed}
  # Each space in `fields`, and each line break in a text, stands for a continuation line.
  account_trailer:
    record: "49"
    occurs: 1
    check:
      control_total: sum(summary.amount) + sum(transaction.amount)
      records: >
        2 + length(regexp_replace(concat(account.fields), '[^ ]', '')) + count(transaction) +
        sum(length(regexp_replace(transaction.fields, '[^ ]', ''))) +
        sum(length(regexp_replace(transaction.text, '[^\n]', '')))
  group_trailer:
    record: "98"
    occurs: 1
    check:
      control_total: sum(account_trailer.control_total)
      accounts: count(account)
      records: 2 + length(regexp_replace(concat(group.fields), '[^ ]', '')) + sum(account_trailer.records)
  trailer:
    record: "99"
    occurs: 1
    check:
      control_total: sum(group_trailer.control_total)
      groups: count(group)
      records: 2 + sum(length(regexp_replace(header.fields, '[^ ]', ''))) + sum(group_trailer.records)
