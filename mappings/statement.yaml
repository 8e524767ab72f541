# A bank statement (camt.053.001.02) as three tables: statements with their balances, entries with signed amounts, and
# the transactions that an entry books together.
#   xmlmap flatten mappings/statement/january.xml -m mappings/statement.yaml --validate -o out/
#
# The schema here has only what the sample holds. For your bank's, add --schema camt.053.001.02.xsd.
schema: statement/statement.xsd

tree:
  Document/BkToCstmrStmt/GrpHdr: {$ignore: true}
  Document/BkToCstmrStmt/Stmt:
    $loop: statements
    # A bank numbers the statements of each account by themselves.
    $key: [account, statement]
    Id: statement
    CreDtTm: {$ignore: true}
    Acct/Id: {IBAN: account, Othr/Id: other_account}
    Bal[Tp/CdOrPrtry/Cd='OPBD']:
      Amt: opening decimal
      CdtDbtInd: opening_side
      $ignore: true                     # its date and currency
    Bal[Tp/CdOrPrtry/Cd='CLBD']:
      Amt: closing decimal
      CdtDbtInd: closing_side
      $ignore: true
    Ntry:
      $loop: entries
      BookgDt/Dt: booked date
      ValDt/Dt: value_date date
      Amt: {$column: amount decimal, "@Ccy": currency}
      CdtDbtInd: side
      Sts|BkTxCd: {$ignore: true}
      NtryDtls/TxDtls:
        $loop: transactions
        Refs/EndToEndId: reference
        RltdPties:
          Dbtr/Nm: debtor
          DbtrAcct/Id/IBAN: debtor_iban
          Cdtr/Nm: creditor
          CdtrAcct/Id/IBAN: creditor_iban
        RmtInf/Ustrd: {$column: purpose, $many: join, $separator: " "}

tables:
  statements:
    flatten:
      compute:
        account: coalesce(account, other_account, error('the statement names no account'))
        opening decimal: case opening_side when 'DBIT' then -opening else opening end
        closing decimal: case closing_side when 'DBIT' then -closing else closing end
    columns: [account, statement, opening, closing]
  entries:
    flatten:
      compute:
        amount decimal: case side when 'DBIT' then -amount else amount end
    columns: [account, statement, entries_row, booked, value_date, amount, currency]
