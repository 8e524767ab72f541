# A bank statement from camt.053 to BAI2. The tree reads the one, and the tables are the records of the other.
#   xmlmap flatten mappings/statement/january.xml -m mappings/camt-to-bai2.yaml --set now=2027-01-06T07:00:00 -o out/january.bai
#
# BAI2 has amounts in cents, and each trailer has the sum of the amounts and the number of records that it closes.
params: {sender: BANK, receiver: TINWORKS}
text: {delimiter: ",", terminator: /}

tree:
  $ignore: true                         # BAI2 has no place for the rest
  Document/BkToCstmrStmt:
    $loop: groups
    GrpHdr/CreDtTm: created datetime
    Stmt:
      $loop: accounts
      Acct/Id: {IBAN: iban, Othr/Id: other_id}
      Bal[Tp/CdOrPrtry/Cd='OPBD']: {Amt: opening decimal(2), CdtDbtInd: opening_side}
      Bal[Tp/CdOrPrtry/Cd='CLBD']: {Amt: {$column: closing decimal(2), "@Ccy": currency}, CdtDbtInd: closing_side}
      Ntry:
        $loop: entries
        Amt: amount decimal(2)
        CdtDbtInd: side
        AcctSvcrRef: reference
        NtryDtls/TxDtls/RmtInf/Ustrd: {$column: text, $many: join, $separator: " "}

tables:
  file_header:
    record: "01"
    header-of: document
    flatten:
      compute: {from: sender, to: receiver, day: "format_date(now, 'yyMMdd')", time: "format_date(now, 'HHmm')",
                file_id: 1, version: 2}
    columns: [from, to, day, time, file_id, _, _, version]
  groups:
    record: "02"
    flatten:
      compute: {to: receiver, from: sender, status: 1, day: "format_date(created, 'yyMMdd')"}
    columns: [to, from, status, day, _, _, _]
  accounts:
    record: "03"
    flatten:
      compute:
        number: coalesce(iban, other_id)
        opening_code: "'010'"
        opening_cents integer: opening * if(opening_side = 'DBIT', -100, 100)
        closing_code: "'015'"
        closing_cents integer: closing * if(closing_side = 'DBIT', -100, 100)
    columns: [number, currency, opening_code, opening_cents, _, _, closing_code, closing_cents, _, _]
  entries:
    record: "16"
    flatten:
      compute:
        code: if(side = 'CRDT', '399', '699')
        cents integer: amount * 100
        text: ltrim(normalize_space(text), '/')
    columns: [code, cents, _, reference, _, {name: text, holds: free-text}]
  account_trailer:
    record: "49"
    trailer-of: accounts
    flatten:
      compute:
        total: coalesce(opening_cents, 0) + coalesce(closing_cents, 0) + sum(entries.cents)
        records: count(entries) + 2
  group_trailer:
    record: "98"
    trailer-of: groups
    flatten:
      compute:
        total: &total sum(accounts.opening_cents) + sum(accounts.closing_cents) + sum(entries.cents)
        account_count: count(accounts)
        records: count(entries) + 2 * count(accounts) + 2
  file_trailer:
    record: "99"
    trailer-of: document
    flatten:
      compute:
        total: *total
        group_count: count(groups)
        records: count(entries) + 2 * count(accounts) + 2 * count(groups) + 2
