<?xml version="1.0" encoding="UTF-8"?>
<Document xmlns="urn:iso:std:iso:20022:tech:xsd:pain.001.001.03">
  <CstmrCdtTrfInitn>
    <GrpHdr>
      <MsgId>2027-001</MsgId>
      <CreDtTm>2027-01-04T09:30:00</CreDtTm>
      <NbOfTxs>3</NbOfTxs>
      <CtrlSum>1740.00</CtrlSum>
      <InitgPty>
        <Nm>Tin Works GmbH</Nm>
      </InitgPty>
    </GrpHdr>
    <PmtInf>
      <PmtInfId>JAN-1</PmtInfId>
      <PmtMtd>TRF</PmtMtd>
      <NbOfTxs>2</NbOfTxs>
      <CtrlSum>1650.10</CtrlSum>
      <PmtTpInf>
        <SvcLvl>
          <Cd>SEPA</Cd>
        </SvcLvl>
      </PmtTpInf>
      <ReqdExctnDt>2027-01-05</ReqdExctnDt>
      <Dbtr>
        <Nm>Tin Works GmbH</Nm>
      </Dbtr>
      <DbtrAcct>
        <Id>
          <IBAN>DE02120300000000202051</IBAN>
        </Id>
      </DbtrAcct>
      <DbtrAgt>
        <FinInstnId>
          <BIC>BYLADEM1001</BIC>
        </FinInstnId>
      </DbtrAgt>
      <ChrgBr>SLEV</ChrgBr>
      <CdtTrfTxInf>
        <PmtId>
          <EndToEndId>INV-204</EndToEndId>
        </PmtId>
        <Amt>
          <InstdAmt Ccy="EUR">1250.10</InstdAmt>
        </Amt>
        <Cdtr>
          <Nm>Salt &amp; Rye</Nm>
        </Cdtr>
        <CdtrAcct>
          <Id>
            <IBAN>DE02500105170137075030</IBAN>
          </Id>
        </CdtrAcct>
        <RmtInf>
          <Ustrd>Flour and yeast</Ustrd>
        </RmtInf>
      </CdtTrfTxInf>
      <CdtTrfTxInf>
        <PmtId>
          <EndToEndId>NOTPROVIDED</EndToEndId>
        </PmtId>
        <Amt>
          <InstdAmt Ccy="EUR">400.00</InstdAmt>
        </Amt>
        <Cdtr>
          <Nm>Mühle am Bach</Nm>
        </Cdtr>
        <CdtrAcct>
          <Id>
            <IBAN>DE02300209000106531065</IBAN>
          </Id>
        </CdtrAcct>
        <RmtInf>
          <Ustrd>Rent for January</Ustrd>
        </RmtInf>
      </CdtTrfTxInf>
    </PmtInf>
    <PmtInf>
      <PmtInfId>JAN-2</PmtInfId>
      <PmtMtd>TRF</PmtMtd>
      <NbOfTxs>1</NbOfTxs>
      <CtrlSum>89.90</CtrlSum>
      <PmtTpInf>
        <SvcLvl>
          <Cd>SEPA</Cd>
        </SvcLvl>
      </PmtTpInf>
      <ReqdExctnDt>2027-01-12</ReqdExctnDt>
      <Dbtr>
        <Nm>Tin Works GmbH</Nm>
      </Dbtr>
      <DbtrAcct>
        <Id>
          <IBAN>DE02120300000000202051</IBAN>
        </Id>
      </DbtrAcct>
      <DbtrAgt>
        <FinInstnId>
          <BIC>BYLADEM1001</BIC>
        </FinInstnId>
      </DbtrAgt>
      <ChrgBr>SLEV</ChrgBr>
      <CdtTrfTxInf>
        <PmtId>
          <EndToEndId>INV-877</EndToEndId>
        </PmtId>
        <Amt>
          <InstdAmt Ccy="EUR">89.90</InstdAmt>
        </Amt>
        <Cdtr>
          <Nm>Oak Yard</Nm>
        </Cdtr>
        <CdtrAcct>
          <Id>
            <IBAN>DE02100500000054540402</IBAN>
          </Id>
        </CdtrAcct>
      </CdtTrfTxInf>
    </PmtInf>
  </CstmrCdtTrfInitn>
</Document>
