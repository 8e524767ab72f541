# Bills sent to Banco do Brasil in the older CNAB 400 format, to XML and back. Each bank has a layout of its own.
#   xmlmap build mappings/cnab400/remessa.rem -m mappings/cnab400.yaml -o out/remessa.xml
#   xmlmap flatten out/remessa.xml -m mappings/cnab400.yaml -o out/remessa.rem
#
# The due date stays text, since 888888 and 999999 stand for "at sight" and "on presentation".
text: {encoding: ISO-8859-1, newline: "\r\n"}

tree:
  cnab400:
    header: {
      $loop: header, servico: servico, nome_servico: nome_servico, agencia: agencia, conta: conta,
      reservado: reservado, empresa: empresa, banco: banco, nome_banco: nome_banco, data_gravacao: data_gravacao date,
      remessa: remessa, reservado_2: reservado_2, convenio_lider: convenio_lider, reservado_3: reservado_3,
      sequencia: sequencia integer}
    titulo:
      $loop: titulo
      tipo_inscricao: tipo_inscricao
      inscricao: inscricao
      agencia: agencia
      conta: conta
      convenio: convenio
      uso_empresa: uso_empresa
      nosso_numero: nosso_numero
      prestacao: prestacao
      grupo_valor: grupo_valor
      reservado: reservado
      indicativo_mensagem: indicativo_mensagem
      prefixo: prefixo
      variacao: variacao
      conta_caucao: conta_caucao
      bordero: bordero
      tipo_cobranca: tipo_cobranca
      carteira: carteira
      comando: comando
      seu_numero: seu_numero
      vencimento: vencimento
      valor: valor decimal(2)
      banco: banco
      agencia_cobradora: agencia_cobradora
      especie: especie
      aceite: aceite
      emissao: emissao date
      instrucao_1: instrucao_1
      instrucao_2: instrucao_2
      juros_dia: juros_dia decimal(2)
      data_desconto: data_desconto
      desconto: desconto decimal(2)
      iof: iof decimal(2)
      abatimento: abatimento decimal(2)
      pagador_tipo_inscricao: pagador_tipo_inscricao
      pagador_inscricao: pagador_inscricao
      pagador: pagador
      reservado_2: reservado_2
      endereco: endereco
      bairro: bairro
      cep: cep
      cidade: cidade
      uf: uf
      mensagem: mensagem
      dias_protesto: dias_protesto
      recebimento_parcial: recebimento_parcial
      sequencia: sequencia integer
      opcional: {
        $loop: opcional, servico: servico, dados: dados, sequencia: sequencia integer}
    trailer: {
      $loop: trailer, reservado: reservado, sequencia: sequencia integer}

tables:
  header:
    record: "01REMESSA"
    occurs: 1
    columns: [
      {name: servico, width: 2}, {name: nome_servico, width: 15}, {name: agencia, width: 5}, {name: conta, width: 9},
      {name: reservado, width: 6}, {name: empresa, width: 30}, {name: banco, width: 3}, {name: nome_banco, width: 15},
      {name: data_gravacao, width: 6, format: ddMMyy}, {name: remessa, width: 7}, {name: reservado_2, width: 22},
      {name: convenio_lider, width: 7}, {name: reservado_3, width: 258}, {name: sequencia, width: 6, pad: 0}]
  titulo:
    record: "7"
    columns: [
      {name: tipo_inscricao, width: 2}, {name: inscricao, width: 14}, {name: agencia, width: 5},
      {name: conta, width: 9}, {name: convenio, width: 7}, {name: uso_empresa, width: 25},
      {name: nosso_numero, width: 17}, {name: prestacao, width: 2}, {name: grupo_valor, width: 2},
      {name: reservado, width: 3}, {name: indicativo_mensagem, width: 1}, {name: prefixo, width: 3},
      {name: variacao, width: 3}, {name: conta_caucao, width: 1}, {name: bordero, width: 6},
      {name: tipo_cobranca, width: 5}, {name: carteira, width: 2}, {name: comando, width: 2},
      {name: seu_numero, width: 10}, {name: vencimento, width: 6},
      {name: valor, width: 13, pad: 0, implied-decimals: 2}, {name: banco, width: 3},
      {name: agencia_cobradora, width: 5}, {name: especie, width: 2}, {name: aceite, width: 1},
      {name: emissao, width: 6, pad: 0, format: ddMMyy}, {name: instrucao_1, width: 2}, {name: instrucao_2, width: 2},
      {name: juros_dia, width: 13, pad: 0, implied-decimals: 2}, {name: data_desconto, width: 6},
      {name: desconto, width: 13, pad: 0, implied-decimals: 2}, {name: iof, width: 13, pad: 0, implied-decimals: 2},
      {name: abatimento, width: 13, pad: 0, implied-decimals: 2}, {name: pagador_tipo_inscricao, width: 2},
      {name: pagador_inscricao, width: 14}, {name: pagador, width: 37}, {name: reservado_2, width: 3},
      {name: endereco, width: 40}, {name: bairro, width: 12}, {name: cep, width: 8}, {name: cidade, width: 15},
      {name: uf, width: 2}, {name: mensagem, width: 40}, {name: dias_protesto, width: 2},
      {name: recebimento_parcial, width: 1}, {name: sequencia, width: 6, pad: 0}]
  opcional:
    record: "5"
    columns: [
      {name: servico, width: 2}, {name: dados, width: 391}, {name: sequencia, width: 6, pad: 0}]
  trailer:
    record: "9"
    occurs: 1
    check: {sequencia: 2 + count(titulo) + count(opcional)}
    columns: [
      {name: reservado, width: 393}, {name: sequencia, width: 6, pad: 0}]
