<?xml version="1.0" encoding="UTF-8"?>
<cnab400>
  <header>
    <servico>01</servico>
    <nome_servico>COBRANCA</nome_servico>
    <agencia>32107</agencia>
    <conta>000451203</conta>
    <empresa>PADARIA SAL E CENTEIO</empresa>
    <banco>001</banco>
    <nome_banco>BANCODOBRASIL</nome_banco>
    <data_gravacao>2027-01-13</data_gravacao>
    <remessa>0000042</remessa>
    <sequencia>1</sequencia>
  </header>
  <titulo>
    <tipo_inscricao>02</tipo_inscricao>
    <inscricao>00111222000133</inscricao>
    <agencia>32107</agencia>
    <conta>000451203</conta>
    <convenio>3456789</convenio>
    <nosso_numero>34567890000000001</nosso_numero>
    <carteira>17</carteira>
    <comando>01</comando>
    <seu_numero>NF-5521</seu_numero>
    <vencimento>120227</vencimento>
    <valor>820.00</valor>
    <banco>001</banco>
    <especie>01</especie>
    <aceite>N</aceite>
    <emissao>2027-01-13</emissao>
    <juros_dia>0.00</juros_dia>
    <desconto>0.00</desconto>
    <iof>0.00</iof>
    <abatimento>0.00</abatimento>
    <pagador_tipo_inscricao>02</pagador_tipo_inscricao>
    <pagador_inscricao>00444555000160</pagador_inscricao>
    <pagador>CAFE DA ESTACAO</pagador>
    <endereco>RUA DO PORTO 10</endereco>
    <cep>11010000</cep>
    <cidade>SANTOS</cidade>
    <uf>SP</uf>
    <sequencia>2</sequencia>
  </titulo>
  <trailer>
    <sequencia>3</sequencia>
  </trailer>
</cnab400>
