# A SEPA direct debit (pain.008.001.02) in files of at most 1,000 debits, each with its own ids and totals.
#   xmlmap build mappings/direct-debit/members.csv -m mappings/direct-debit.yaml --split debits=1000 --set run=2027-01 --set now=2027-01-04T09:30:00 -o 'out/debit-{n}.xml'
#
# The tree is in the standard's order. To validate it too, add --schema pain.008.001.02.xsd.
namespaces: {default: "urn:iso:std:iso:20022:tech:xsd:pain.008.001.02"}
params:
  run:
  creditor: Tin Works GmbH
  creditor_iban: DE02120300000000202051
  creditor_id: DE98ZZZ09999999999
text: {delimiter: ";", decimal: ",", date-format: dd.MM.yyyy}

tree:
  Document/CstmrDrctDbtInitn:
    GrpHdr:
      MsgId: {$compute: "run || '-' || document_number()"}
      CreDtTm: {$ref: now}
      NbOfTxs: {$count: debits}
      CtrlSum: {$sum: debits.amount}
      InitgPty/Nm: {$ref: creditor}
    PmtInf:
      $group: true
      PmtInfId: {$compute: "run || '-' || document_number() || '-' || row_number()"}
      PmtMtd: {$value: DD}
      NbOfTxs: {$count: debits}
      CtrlSum: {$sum: debits.amount}
      PmtTpInf: {SvcLvl/Cd: {$value: SEPA}, LclInstrm/Cd: {$value: CORE}, SeqTp: {$column: sequence, $default: RCUR}}
      ReqdColltnDt: due date
      Cdtr/Nm: {$ref: creditor}
      CdtrAcct/Id/IBAN: {$ref: creditor_iban}
      CdtrAgt/FinInstnId/Othr/Id: {$value: NOTPROVIDED}
      ChrgBr: {$value: SLEV}
      CdtrSchmeId/Id/PrvtId/Othr: {Id: {$ref: creditor_id}, SchmeNm/Prtry: {$value: SEPA}}
      DrctDbtTxInf:
        $loop: debits
        $assert:
          an amount runs from 0.01 to 999999999.99: amount between 0.01 and 999999999.99
          an IBAN has the right check digits: is_iban(iban)
        PmtId/EndToEndId: {$compute: "run || '-' || mandate"}
        InstdAmt: {$column: amount decimal(2), $required: true, "@Ccy": {$value: EUR}}
        DrctDbtTx/MndtRltdInf: {MndtId: {$column: mandate, $required: true}, DtOfSgntr: signed date}
        DbtrAgt/FinInstnId/Othr/Id: {$value: NOTPROVIDED}
        Dbtr/Nm: {$column: debtor, $required: true}
        DbtrAcct/Id/IBAN: {$column: iban, $required: true}
        RmtInf/Ustrd: purpose

tables:
  debits:
    rename: {due: Fällig, amount: Beitrag, mandate: Mandat, signed: Unterschrieben, debtor: Mitglied, purpose: Zweck}
    build:
      compute:
        debtor: left(ascii(debtor), 70)
        iban: upper(replace(iban, ' ', ''))
