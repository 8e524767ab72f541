# A ledger in the manner of SAF-T: closing balances, totals ahead of the entries, numbered records, balanced vouchers.
#   xmlmap build mappings/ledger/export/ -m mappings/ledger.yaml -o out/ledger.xml
text: {delimiter: ";", decimal: ",", date-format: dd.MM.yyyy}

tree:
  AuditFile:
    MasterFiles/GeneralLedgerAccounts/Account:
      $loop: accounts
      $key: account
      AccountID: account
      AccountDescription: name
      OpeningBalance: opening decimal(2)
      ClosingBalance: closing decimal(2)
    GeneralLedgerEntries:
      NumberOfEntries: {$compute: count(distinct postings.voucher)}
      TotalDebit: {$compute: sum(postings.amount) filter (where postings.amount > 0)}
      TotalCredit: {$compute: sum(-postings.amount) filter (where postings.amount < 0)}
      Journal/Transaction:
        $group: true
        $key: voucher
        $whole: true
        $assert: {debits equal credits: sum(postings.amount) = 0}
        TransactionID: voucher
        TransactionDate: day date
        Line:
          $loop: postings
          RecordID: {$compute: row_number(document)}
          AccountID: account
          Description: text
          DebitAmount/Amount: {$compute: "if(amount >= 0, amount)"}
          CreditAmount/Amount: {$compute: "if(amount < 0, -amount)"}

lookups:
  movements: {summarize: {of: postings, by: account}, compute: {total: sum(amount)}}

tables:
  accounts:
    rename: {account: Konto, name: Navn, opening: Inngående saldo}
    build:
      join: {lookup: movements, by: {account: account}}
      compute: {closing: "opening + coalesce(movements.total, 0)"}
  postings:
    columns:
      - {name: Bilag, from: voucher}
      - {name: Dato, from: day}
      - {name: Konto, from: account}
      - {name: Tekst, from: text}
      - {name: Beløp, from: amount, type: decimal(2)}
