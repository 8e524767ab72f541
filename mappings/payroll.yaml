# A NACHA file of direct deposits from one CSV file, with its headers, counts, totals, hashes and filler lines.
#   xmlmap convert mappings/payroll/pay.csv --to mappings/payroll.yaml --set pay_day=2027-01-08 --set now=2027-01-04T09:30:00 -o out/payroll.ach
#
# To read or write any NACHA file, see nacha.yaml.
params: {pay_day: , company: TIN WORKS, company_id: "1234567890", bank: FIRST BANK, bank_routing: "091000019"}
text: {encoding: US-ASCII, filler: "9", blocking-factor: 10}

tree:
  payroll/entry:
    $loop: pay
    routing: {$column: routing, $required: true}
    account: {$column: account, $required: true}
    amount: {$column: amount decimal(2), $required: true}
    id: id
    name: {$column: name, $required: true}
    $assert:
      an amount cannot be negative: amount >= 0
      a routing number has nine digits, of which the last checks the others: >
        if(regexp_like(routing, '^[0-9]{9}$'),
           (3 * substr(routing, 1, 1) + 7 * substr(routing, 2, 1) + substr(routing, 3, 1) +
            3 * substr(routing, 4, 1) + 7 * substr(routing, 5, 1) + substr(routing, 6, 1) +
            3 * substr(routing, 7, 1) + 7 * substr(routing, 8, 1) + substr(routing, 9, 1)) % 10 = 0, false)

tables:
  file_header:
    record: "1"
    header-of: document
    flatten:
      compute:
        destination: "'01 ' || bank_routing || company_id"
        created: format_date(now, 'yyMMddHHmm') || 'A094101'
        bank_name: bank
        company_name: company
    columns: [{name: destination, width: 22}, {name: created, width: 17}, {name: bank_name, width: 23},
              {name: company_name, width: 31}]
  batch_header:
    record: "5220"
    header-of: document
    flatten:
      compute:
        company_name: company
        kind: company_id || 'PPDPAYROLL'
        effective: format_date(date(pay_day), 'yyMMdd')
        batch: "'1' || left(bank_routing, 8) || '0000001'"
    columns: [{name: company_name, width: 36}, {name: kind, width: 29}, {name: effective, width: 9},
              {name: batch, width: 16}]
  pay:
    record: "622"
    flatten:
      compute:
        name: upper(left(ascii(name), 22))
        trace: "'0' || left(bank_routing, 8) || lpad(text(row_number()), 7, '0')"
    columns: [{name: routing, width: 9}, {name: account, width: 17},
              {name: amount, width: 10, pad: 0, implied-decimals: 2}, {name: id, width: 15}, {name: name, width: 24},
              {name: trace, width: 16}]
  batch_control:
    record: "8220"
    trailer-of: document
    flatten:
      compute:
        entries: count(pay)
        hash: &hash sum(integer(left(pay.routing, 8))) % 10000000000
        debit: 0
        credit: sum(pay.amount)
        originator: company_id
        batch: left(bank_routing, 8) || '0000001'
    columns: [{name: entries, width: 6, pad: 0}, &hash_field {name: hash, width: 10, pad: 0},
              &debit {name: debit, width: 12, pad: 0}, &credit {name: credit, width: 12, pad: 0, implied-decimals: 2},
              {name: originator, width: 35}, {name: batch, width: 15}]
  file_control:
    record: "9000001"
    trailer-of: document
    flatten:
      compute: {blocks: ceil((count(pay) + 4) / 10), entries: count(pay), hash: *hash, debit: 0, credit: sum(pay.amount)}
    columns: [{name: blocks, width: 6, pad: 0}, {name: entries, width: 8, pad: 0}, *hash_field, *debit, *credit,
              {name: _, width: 39}]
