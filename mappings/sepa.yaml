# A SEPA credit transfer (pain.001.001.03) from one CSV file: in batches, with counts and control sums.
#   xmlmap build mappings/sepa/payments.csv -m mappings/sepa.yaml --set message_id=2027-001 --set now=2027-01-04T09:30:00 -o out/transfer.xml
#
# The schema here has only what this example writes. For your bank's, add --schema pain.001.001.03.xsd. It decides the
# order, so the tree can start with what matters.
schema: sepa/transfer.xsd
params:
  message_id:
  debtor: Tin Works GmbH
  debtor_iban: DE02120300000000202051
  debtor_bic: BYLADEM1001

tree:
  Document/CstmrCdtTrfInitn:
    PmtInf:
      $group: true
      $key: batch
      PmtInfId: batch
      ReqdExctnDt: day date
      CdtTrfTxInf:
        $loop: payments
        # SEPA allows less than ISO 20022's schema does.
        $assert:
          an amount runs from 0.01 to 999999999.99: amount between 0.01 and 999999999.99
          a name has at most 70 characters: greatest(length(creditor), length(debtor)) <= 70
          an IBAN has the right check digits: is_iban(iban) and is_iban(debtor_iban)
        PmtId/EndToEndId: {$column: reference, $default: NOTPROVIDED}
        Cdtr/Nm: {$column: creditor, $required: true}
        CdtrAcct/Id/IBAN: {$column: iban, $required: true}
        Amt/InstdAmt: {$column: amount decimal(2), $required: true, "@Ccy": {$value: EUR}}
        RmtInf/Ustrd: purpose
      NbOfTxs: {$count: payments}
      CtrlSum: {$sum: payments.amount}
      PmtMtd: {$value: TRF}
      PmtTpInf/SvcLvl/Cd: {$value: SEPA}
      ChrgBr: {$value: SLEV}
      Dbtr/Nm: {$ref: debtor}
      DbtrAcct/Id/IBAN: {$ref: debtor_iban}
      DbtrAgt/FinInstnId/BIC: {$ref: debtor_bic}
    GrpHdr:
      MsgId: {$ref: message_id}
      CreDtTm: {$ref: now}
      NbOfTxs: {$count: payments}
      CtrlSum: {$sum: payments.amount}
      InitgPty/Nm: {$ref: debtor}
tables:
  payments:
    build:
      compute: {iban: "upper(replace(iban, ' ', ''))"}
