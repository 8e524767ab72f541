# A SEPA credit transfer (pain.001.001.03) from one CSV file: a batch for each day, with counts and control sums.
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
      PmtInfId: batch
      ReqdExctnDt: day date
      CdtTrfTxInf:
        $loop: payments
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
      # SEPA allows less than ISO 20022's schema does.
      where: >
        case when amount not between 0.01 and 999999999.99 then error('an amount runs from 0.01 to 999999999.99')
             when greatest(length(creditor), length(debtor)) > 70 then error('a name has at most 70 characters')
             else true end
