<?xml version="1.0" encoding="UTF-8"?>
<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.02">
  <BkToCstmrStmt>
    <GrpHdr><MsgId>M-2027-01</MsgId><CreDtTm>2027-01-06T02:00:00</CreDtTm></GrpHdr>
    <Stmt>
      <Id>2027-001</Id>
      <CreDtTm>2027-01-06T02:00:00</CreDtTm>
      <Acct><Id><IBAN>DE02120300000000202051</IBAN></Id></Acct>
      <Bal>
        <Tp><CdOrPrtry><Cd>OPBD</Cd></CdOrPrtry></Tp>
        <Amt Ccy="EUR">1000.00</Amt><CdtDbtInd>CRDT</CdtDbtInd><Dt><Dt>2027-01-04</Dt></Dt>
      </Bal>
      <Bal>
        <Tp><CdOrPrtry><Cd>CLBD</Cd></CdOrPrtry></Tp>
        <Amt Ccy="EUR">330.10</Amt><CdtDbtInd>DBIT</CdtDbtInd><Dt><Dt>2027-01-05</Dt></Dt>
      </Bal>
      <Ntry>
        <Amt Ccy="EUR">320.00</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts>BOOK</Sts>
        <BookgDt><Dt>2027-01-04</Dt></BookgDt><ValDt><Dt>2027-01-04</Dt></ValDt>
        <BkTxCd><Prtry><Cd>166</Cd></Prtry></BkTxCd>
        <NtryDtls>
          <TxDtls>
            <RltdPties>
              <Dbtr><Nm>Oak Yard</Nm></Dbtr>
              <DbtrAcct><Id><IBAN>DE02100500000054540402</IBAN></Id></DbtrAcct>
            </RltdPties>
            <RmtInf><Ustrd>Invoice 41,</Ustrd><Ustrd>tins and lids</Ustrd></RmtInf>
          </TxDtls>
        </NtryDtls>
      </Ntry>
      <Ntry>
        <Amt Ccy="EUR">1650.10</Amt><CdtDbtInd>DBIT</CdtDbtInd><Sts>BOOK</Sts>
        <BookgDt><Dt>2027-01-05</Dt></BookgDt><ValDt><Dt>2027-01-05</Dt></ValDt>
        <BkTxCd><Prtry><Cd>191</Cd></Prtry></BkTxCd>
        <NtryDtls>
          <TxDtls>
            <Refs><EndToEndId>INV-204</EndToEndId></Refs>
            <RltdPties>
              <Cdtr><Nm>Salt &amp; Rye</Nm></Cdtr>
              <CdtrAcct><Id><IBAN>DE02500105170137075030</IBAN></Id></CdtrAcct>
            </RltdPties>
            <RmtInf><Ustrd>Flour and yeast</Ustrd></RmtInf>
          </TxDtls>
          <TxDtls>
            <RltdPties>
              <Cdtr><Nm>Mühle am Bach</Nm></Cdtr>
              <CdtrAcct><Id><IBAN>DE02300209000106531065</IBAN></Id></CdtrAcct>
            </RltdPties>
            <RmtInf><Ustrd>Rent for January</Ustrd></RmtInf>
          </TxDtls>
        </NtryDtls>
      </Ntry>
    </Stmt>
  </BkToCstmrStmt>
</Document>
