# A CNAB 240 file of Brazilian bills, payments or statements, to XML and back: a code in two places, and fields that
# depend on the bank or the service.
#   xmlmap build mappings/cnab240/remessa.rem -m mappings/cnab240.yaml -o out/remessa.xml
#   xmlmap flatten out/remessa.xml -m mappings/cnab240.yaml -o out/remessa.rem
#
# The layout is FEBRABAN's, with the shifts that Santander makes in its bills. Other banks subdivide the account and
# `nosso_numero` in ways of their own, which come back unchanged. Dates that banks leave blank stay text. A due date of
# all ones, eights or nines is a code, for "at sight" or "on presentation", and stands in `vencimento_codigo`.
text: {encoding: ISO-8859-1, newline: "\r\n"}

tree:
  cnab240:
    header: {
      $loop: header, banco: banco, lote: lote, reservado: reservado, itau_versao: itau_versao,
      santander_reservado: santander_reservado, santander_tipo_inscricao: santander_tipo_inscricao,
      santander_inscricao: santander_inscricao, tipo_inscricao: tipo_inscricao, inscricao: inscricao,
      convenio: convenio, agencia: agencia, agencia_dv: agencia_dv, conta: conta, conta_dv: conta_dv,
      agencia_conta_dv: agencia_conta_dv, empresa: empresa, nome_banco: nome_banco, reservado_2: reservado_2,
      remessa_retorno: remessa_retorno, data_geracao: data_geracao date, hora_geracao: hora_geracao,
      sequencia: sequencia, versao: versao, densidade: densidade, uso_banco: uso_banco, uso_empresa: uso_empresa,
      reservado_3: reservado_3}
    lote:
      $loop: lote
      banco: banco
      lote: lote
      operacao: operacao
      servico: servico
      forma_lancamento: forma_lancamento
      versao: versao
      reservado: reservado
      tipo_inscricao: tipo_inscricao
      inscricao_beneficiario: inscricao_beneficiario
      inscricao: inscricao
      convenio: convenio
      agencia: agencia
      agencia_dv: agencia_dv
      conta: conta
      conta_dv: conta_dv
      agencia_conta_dv: agencia_conta_dv
      santander_conta_ou_transmissao: santander_conta_ou_transmissao
      empresa: empresa
      mensagem: mensagem
      mensagem_2: mensagem_2
      numero_remessa: numero_remessa
      data_gravacao: data_gravacao
      data_credito: data_credito
      reservado_2: reservado_2
      endereco_ou_saldo: endereco_ou_saldo
      ocorrencias: ocorrencias
      # A bill sent for collection.
      segmentos/p: {
        $loop: p, $position: position, banco: banco, lote: lote, sequencia: sequencia, reservado: reservado,
        movimento: movimento, agencia: agencia, agencia_dv: agencia_dv, conta: conta, conta_dv: conta_dv,
        agencia_conta_dv: agencia_conta_dv, nosso_numero: nosso_numero, santander_agencia: santander_agencia,
        santander_conta: santander_conta, santander_conta_cobranca: santander_conta_cobranca,
        santander_nosso_numero: santander_nosso_numero, carteira: carteira, cadastramento: cadastramento,
        tipo_documento: tipo_documento, emissao_boleto: emissao_boleto, distribuicao: distribuicao,
        documento: documento, vencimento: vencimento date, vencimento_codigo: vencimento_codigo,
        valor: valor decimal(2), agencia_cobradora: agencia_cobradora, especie: especie, aceite: aceite,
        emissao: emissao date, codigo_juros: codigo_juros, data_juros: data_juros, juros: juros decimal(2),
        codigo_desconto: codigo_desconto, data_desconto: data_desconto, desconto: desconto decimal(2),
        iof: iof decimal(2), abatimento: abatimento decimal(2), uso_empresa: uso_empresa,
        codigo_protesto: codigo_protesto, prazo_protesto: prazo_protesto, codigo_baixa: codigo_baixa,
        prazo_baixa: prazo_baixa, moeda: moeda, contrato: contrato, uso_livre: uso_livre}
      # Its payer.
      segmentos/q: {
        $loop: q, $position: position, banco: banco, lote: lote, sequencia: sequencia, reservado: reservado,
        movimento: movimento, tipo_inscricao: tipo_inscricao, inscricao: inscricao, nome: nome, endereco: endereco,
        bairro: bairro, cep: cep, cidade: cidade, uf: uf, avalista_tipo_inscricao: avalista_tipo_inscricao,
        avalista_inscricao: avalista_inscricao, avalista: avalista, banco_correspondente: banco_correspondente,
        numero_correspondente: numero_correspondente, reservado_2: reservado_2}
      # Its further discounts, and its fine.
      segmentos/r: {
        $loop: r, $position: position, banco: banco, lote: lote, sequencia: sequencia, reservado: reservado,
        movimento: movimento, codigo_desconto_2: codigo_desconto_2, data_desconto_2: data_desconto_2,
        desconto_2: desconto_2 decimal(2), codigo_desconto_3: codigo_desconto_3, data_desconto_3: data_desconto_3,
        desconto_3: desconto_3 decimal(2), codigo_multa: codigo_multa, data_multa: data_multa,
        multa: multa decimal(2), informacao: informacao, mensagem_3: mensagem_3, mensagem_4: mensagem_4,
        debito_automatico: debito_automatico}
      # A bill that the bank reports on.
      segmentos/t: {
        $loop: t, $position: position, banco: banco, lote: lote, sequencia: sequencia, reservado: reservado,
        movimento: movimento, agencia: agencia, agencia_dv: agencia_dv, conta: conta, conta_dv: conta_dv,
        agencia_conta_dv: agencia_conta_dv, nosso_numero: nosso_numero, santander_agencia: santander_agencia,
        santander_conta: santander_conta, santander_reservado: santander_reservado,
        santander_nosso_numero: santander_nosso_numero, carteira: carteira, documento: documento,
        vencimento: vencimento date, vencimento_codigo: vencimento_codigo, valor: valor decimal(2),
        banco_cobrador: banco_cobrador, agencia_cobradora: agencia_cobradora,
        santander_agencia_cobradora: santander_agencia_cobradora, uso_empresa: uso_empresa, moeda: moeda,
        tipo_inscricao: tipo_inscricao, inscricao: inscricao, nome: nome, contrato: contrato,
        tarifa: tarifa decimal(2), motivos: motivos, reservado_2: reservado_2,
        santander_reservado_2: santander_reservado_2}
      # What was paid on it.
      segmentos/u: {
        $loop: u, $position: position, banco: banco, lote: lote, sequencia: sequencia, reservado: reservado,
        movimento: movimento, acrescimos: acrescimos decimal(2), desconto: desconto decimal(2),
        abatimento: abatimento decimal(2), iof: iof decimal(2), valor_pago: valor_pago decimal(2),
        valor_liquido: valor_liquido decimal(2), outras_despesas: outras_despesas decimal(2),
        outros_creditos: outros_creditos decimal(2), data_ocorrencia: data_ocorrencia date,
        data_credito: data_credito, ocorrencia_pagador: ocorrencia_pagador,
        banco_correspondente: banco_correspondente, numero_correspondente: numero_correspondente,
        reservado_2: reservado_2}
      # A transfer.
      segmentos/a: {
        $loop: a, $position: position, banco: banco, lote: lote, sequencia: sequencia, tipo_movimento: tipo_movimento,
        instrucao: instrucao, camara: camara, banco_favorecido: banco_favorecido, agencia: agencia,
        agencia_dv: agencia_dv, conta: conta, conta_dv: conta_dv, agencia_conta_dv: agencia_conta_dv, nome: nome,
        seu_numero: seu_numero, data_pagamento: data_pagamento date, moeda: moeda, quantidade_moeda: quantidade_moeda,
        valor: valor decimal(2), nosso_numero: nosso_numero, data_real: data_real, valor_real: valor_real decimal(2),
        informacao: informacao, finalidade_doc: finalidade_doc, finalidade_ted: finalidade_ted,
        finalidade_complementar: finalidade_complementar, reservado: reservado, aviso: aviso, ocorrencias: ocorrencias}
      # Its payee's address or Pix key.
      segmentos/b: {
        $loop: b, $position: position, banco: banco, lote: lote, sequencia: sequencia,
        forma_iniciacao: forma_iniciacao, tipo_inscricao: tipo_inscricao, inscricao: inscricao,
        informacao_10: informacao_10, informacao_11: informacao_11, informacao_12: informacao_12,
        ug_centralizadora: ug_centralizadora, ispb: ispb}
      # The payment of a bill.
      segmentos/j: {
        $loop: j, $position: position, banco: banco, lote: lote, sequencia: sequencia, tipo_movimento: tipo_movimento,
        instrucao: instrucao, codigo_barras: codigo_barras, beneficiario: beneficiario, vencimento: vencimento date,
        vencimento_codigo: vencimento_codigo, valor: valor decimal(2), desconto: desconto decimal(2),
        acrescimos: acrescimos decimal(2), data_pagamento: data_pagamento date,
        valor_pagamento: valor_pagamento decimal(2), quantidade_moeda: quantidade_moeda, seu_numero: seu_numero,
        nosso_numero: nosso_numero, moeda: moeda, reservado: reservado, ocorrencias: ocorrencias}
      # Its parties.
      segmentos/j52: {
        $loop: j52, $position: position, banco: banco, lote: lote, sequencia: sequencia, reservado: reservado,
        movimento: movimento, pagador_tipo_inscricao: pagador_tipo_inscricao, pagador_inscricao: pagador_inscricao,
        pagador: pagador, beneficiario_tipo_inscricao: beneficiario_tipo_inscricao,
        beneficiario_inscricao: beneficiario_inscricao, beneficiario: beneficiario,
        avalista_tipo_inscricao: avalista_tipo_inscricao, avalista_inscricao: avalista_inscricao, avalista: avalista,
        reservado_2: reservado_2}
      # An entry of a statement.
      segmentos/e: {
        $loop: e, $position: position, banco: banco, lote: lote, sequencia: sequencia, reservado: reservado,
        tipo_inscricao: tipo_inscricao, inscricao: inscricao, convenio: convenio, agencia: agencia,
        agencia_dv: agencia_dv, conta: conta, conta_dv: conta_dv, agencia_conta_dv: agencia_conta_dv,
        empresa: empresa, reservado_2: reservado_2, natureza: natureza, tipo_complemento: tipo_complemento,
        complemento: complemento, isento_cpmf: isento_cpmf, data_contabil: data_contabil,
        data_lancamento: data_lancamento date, valor: valor decimal(2), debito_credito: debito_credito,
        categoria: categoria, codigo_historico: codigo_historico, historico: historico, documento: documento}
      # Any other segment, unsplit.
      segmentos/outro: {
        $loop: outro, $position: position, banco: banco, lote: lote, sequencia: sequencia, segmento: segmento,
        dados: dados}
      trailer: {
        $loop: lote_trailer, banco: banco, lote: lote, reservado: reservado, registros: registros, totais: totais}
    trailer: {
      $loop: trailer, banco: banco, lote: lote, reservado: reservado, lotes: lotes integer,
      registros: registros integer, contas: contas, reservado_2: reservado_2}

tables:
  header:
    record: {8: "0"}
    occurs: 1
    columns: [
      {name: banco, width: 3}, {name: lote, width: 4}, {name: reservado, width: 6},
      {name: itau_versao, width: 3, unless: {banco: "033"}},
      {name: santander_reservado, width: 2, when: {banco: "033"}},
      {name: santander_tipo_inscricao, width: 1, when: {banco: "033"}},
      {name: santander_inscricao, width: 15, when: {santander_tipo_inscricao: [1, 2]}},
      {name: tipo_inscricao, width: 1, unless: {santander_tipo_inscricao: [1, 2]}},
      {name: inscricao, width: 14, unless: {santander_tipo_inscricao: [1, 2]}}, {name: convenio, width: 20},
      {name: agencia, width: 5}, {name: agencia_dv, width: 1}, {name: conta, width: 12}, {name: conta_dv, width: 1},
      {name: agencia_conta_dv, width: 1}, {name: empresa, width: 30}, {name: nome_banco, width: 30},
      {name: reservado_2, width: 10}, {name: remessa_retorno, width: 1},
      {name: data_geracao, width: 8, pad: 0, format: ddMMyyyy}, {name: hora_geracao, width: 6},
      {name: sequencia, width: 6}, {name: versao, width: 3}, {name: densidade, width: 5},
      {name: uso_banco, width: 20}, {name: uso_empresa, width: 20}, {name: reservado_3, width: 29}]
  lote:
    record: {8: "1"}
    columns: [
      {name: banco, width: 3}, {name: lote, width: 4}, {name: operacao, width: 1}, {name: servico, width: 2},
      {name: forma_lancamento, width: 2}, {name: versao, width: 3}, {name: reservado, width: 1},
      {name: tipo_inscricao, width: 1},
      {name: inscricao_beneficiario, width: 15, when: &cobranca {servico: ["01", "02", "03"]}},
      {name: inscricao, width: 14, unless: *cobranca}, {name: convenio, width: 20},
      {name: agencia, width: 5, unless: {banco: "033"}}, {name: agencia_dv, width: 1, unless: {banco: "033"}},
      {name: conta, width: 12, unless: {banco: "033"}}, {name: conta_dv, width: 1, unless: {banco: "033"}},
      {name: agencia_conta_dv, width: 1, unless: {banco: "033"}},
      {name: santander_conta_ou_transmissao, width: 20, when: {banco: "033"}}, {name: empresa, width: 30},
      {name: mensagem, width: 40}, {name: mensagem_2, width: 40, when: *cobranca},
      {name: numero_remessa, width: 8, when: *cobranca}, {name: data_gravacao, width: 8, when: *cobranca},
      {name: data_credito, width: 8, when: *cobranca}, {name: reservado_2, width: 33, when: *cobranca},
      {name: endereco_ou_saldo, width: 88, unless: *cobranca}, {name: ocorrencias, width: 10, unless: *cobranca}]
  p:
    record: {8: "3", 14: P}
    flatten: &write_due_date
      compute:
        vencimento_campo: coalesce(vencimento_codigo, format_date(vencimento, 'ddMMyyyy'), '00000000')
    build: &read_due_date
      compute:
        vencimento_codigo: if(vencimento_campo in ('11111111', '88888888', '99999999'), vencimento_campo)
        vencimento: if(vencimento_codigo is null, parse_date(nullif(vencimento_campo, '00000000'), 'ddMMyyyy'))
    columns: [
      {name: banco, width: 3}, {name: lote, width: 4}, {name: sequencia, width: 5}, {name: reservado, width: 1},
      {name: movimento, width: 2}, {name: agencia, width: 5, unless: {banco: "033"}},
      {name: agencia_dv, width: 1, unless: {banco: "033"}}, {name: conta, width: 12, unless: {banco: "033"}},
      {name: conta_dv, width: 1, unless: {banco: "033"}}, {name: agencia_conta_dv, width: 1, unless: {banco: "033"}},
      {name: nosso_numero, width: 20, unless: {banco: "033"}},
      {name: santander_agencia, width: 5, when: {banco: "033"}},
      {name: santander_conta, width: 10, when: {banco: "033"}},
      {name: santander_conta_cobranca, width: 12, when: {banco: "033"}},
      {name: santander_nosso_numero, width: 13, when: {banco: "033"}}, {name: carteira, width: 1},
      {name: cadastramento, width: 1}, {name: tipo_documento, width: 1}, {name: emissao_boleto, width: 1},
      {name: distribuicao, width: 1}, {name: documento, width: 15},
      {name: vencimento, from: vencimento_campo, width: 8}, {name: valor, width: 15, pad: 0, implied-decimals: 2},
      {name: agencia_cobradora, width: 6}, {name: especie, width: 2}, {name: aceite, width: 1},
      {name: emissao, width: 8, pad: 0, format: ddMMyyyy}, {name: codigo_juros, width: 1},
      {name: data_juros, width: 8}, {name: juros, width: 15, pad: 0, implied-decimals: 2},
      {name: codigo_desconto, width: 1}, {name: data_desconto, width: 8},
      {name: desconto, width: 15, pad: 0, implied-decimals: 2}, {name: iof, width: 15, pad: 0, implied-decimals: 2},
      {name: abatimento, width: 15, pad: 0, implied-decimals: 2}, {name: uso_empresa, width: 25},
      {name: codigo_protesto, width: 1}, {name: prazo_protesto, width: 2}, {name: codigo_baixa, width: 1},
      {name: prazo_baixa, width: 3}, {name: moeda, width: 2}, {name: contrato, width: 10}, {name: uso_livre, width: 1}]
  q:
    record: {8: "3", 14: Q}
    columns: [
      {name: banco, width: 3}, {name: lote, width: 4}, {name: sequencia, width: 5}, {name: reservado, width: 1},
      {name: movimento, width: 2}, {name: tipo_inscricao, width: 1}, {name: inscricao, width: 15},
      {name: nome, width: 40}, {name: endereco, width: 40}, {name: bairro, width: 15}, {name: cep, width: 8},
      {name: cidade, width: 15}, {name: uf, width: 2}, {name: avalista_tipo_inscricao, width: 1},
      {name: avalista_inscricao, width: 15}, {name: avalista, width: 40}, {name: banco_correspondente, width: 3},
      {name: numero_correspondente, width: 20}, {name: reservado_2, width: 8}]
  r:
    record: {8: "3", 14: R}
    columns: [
      {name: banco, width: 3}, {name: lote, width: 4}, {name: sequencia, width: 5}, {name: reservado, width: 1},
      {name: movimento, width: 2}, {name: codigo_desconto_2, width: 1}, {name: data_desconto_2, width: 8},
      {name: desconto_2, width: 15, pad: 0, implied-decimals: 2}, {name: codigo_desconto_3, width: 1},
      {name: data_desconto_3, width: 8}, {name: desconto_3, width: 15, pad: 0, implied-decimals: 2},
      {name: codigo_multa, width: 1}, {name: data_multa, width: 8},
      {name: multa, width: 15, pad: 0, implied-decimals: 2}, {name: informacao, width: 10},
      {name: mensagem_3, width: 40}, {name: mensagem_4, width: 40}, {name: debito_automatico, width: 61}]
  t:
    record: {8: "3", 14: T}
    flatten: *write_due_date
    build: *read_due_date
    columns: [
      {name: banco, width: 3}, {name: lote, width: 4}, {name: sequencia, width: 5}, {name: reservado, width: 1},
      {name: movimento, width: 2}, {name: agencia, width: 5, unless: {banco: "033"}},
      {name: agencia_dv, width: 1, unless: {banco: "033"}}, {name: conta, width: 12, unless: {banco: "033"}},
      {name: conta_dv, width: 1, unless: {banco: "033"}}, {name: agencia_conta_dv, width: 1, unless: {banco: "033"}},
      {name: nosso_numero, width: 20, unless: {banco: "033"}},
      {name: santander_agencia, width: 5, when: {banco: "033"}},
      {name: santander_conta, width: 10, when: {banco: "033"}},
      {name: santander_reservado, width: 8, when: {banco: "033"}},
      {name: santander_nosso_numero, width: 13, when: {banco: "033"}}, {name: carteira, width: 1},
      {name: documento, width: 15}, {name: vencimento, from: vencimento_campo, width: 8},
      {name: valor, width: 15, pad: 0, implied-decimals: 2}, {name: banco_cobrador, width: 3},
      {name: agencia_cobradora, width: 6, unless: {banco: "033"}},
      {name: santander_agencia_cobradora, width: 5, when: {banco: "033"}}, {name: uso_empresa, width: 25},
      {name: moeda, width: 2}, {name: tipo_inscricao, width: 1}, {name: inscricao, width: 15},
      {name: nome, width: 40}, {name: contrato, width: 10}, {name: tarifa, width: 15, pad: 0, implied-decimals: 2},
      {name: motivos, width: 10}, {name: reservado_2, width: 17},
      {name: santander_reservado_2, width: 5, when: {banco: "033"}}]
  u:
    record: {8: "3", 14: U}
    columns: [
      {name: banco, width: 3}, {name: lote, width: 4}, {name: sequencia, width: 5}, {name: reservado, width: 1},
      {name: movimento, width: 2}, {name: acrescimos, width: 15, pad: 0, implied-decimals: 2},
      {name: desconto, width: 15, pad: 0, implied-decimals: 2},
      {name: abatimento, width: 15, pad: 0, implied-decimals: 2}, {name: iof, width: 15, pad: 0, implied-decimals: 2},
      {name: valor_pago, width: 15, pad: 0, implied-decimals: 2},
      {name: valor_liquido, width: 15, pad: 0, implied-decimals: 2},
      {name: outras_despesas, width: 15, pad: 0, implied-decimals: 2},
      {name: outros_creditos, width: 15, pad: 0, implied-decimals: 2},
      {name: data_ocorrencia, width: 8, pad: 0, format: ddMMyyyy}, {name: data_credito, width: 8},
      {name: ocorrencia_pagador, width: 57}, {name: banco_correspondente, width: 3},
      {name: numero_correspondente, width: 20}, {name: reservado_2, width: 7}]
  a:
    record: {8: "3", 14: A}
    columns: [
      {name: banco, width: 3}, {name: lote, width: 4}, {name: sequencia, width: 5}, {name: tipo_movimento, width: 1},
      {name: instrucao, width: 2}, {name: camara, width: 3}, {name: banco_favorecido, width: 3},
      {name: agencia, width: 5}, {name: agencia_dv, width: 1}, {name: conta, width: 12}, {name: conta_dv, width: 1},
      {name: agencia_conta_dv, width: 1}, {name: nome, width: 30}, {name: seu_numero, width: 20},
      {name: data_pagamento, width: 8, pad: 0, format: ddMMyyyy}, {name: moeda, width: 3},
      {name: quantidade_moeda, width: 15}, {name: valor, width: 15, pad: 0, implied-decimals: 2},
      {name: nosso_numero, width: 20}, {name: data_real, width: 8},
      {name: valor_real, width: 15, pad: 0, implied-decimals: 2}, {name: informacao, width: 40},
      {name: finalidade_doc, width: 2}, {name: finalidade_ted, width: 5}, {name: finalidade_complementar, width: 2},
      {name: reservado, width: 3}, {name: aviso, width: 1}, {name: ocorrencias, width: 10}]
  b:
    record: {8: "3", 14: B}
    columns: [
      {name: banco, width: 3}, {name: lote, width: 4}, {name: sequencia, width: 5}, {name: forma_iniciacao, width: 3},
      {name: tipo_inscricao, width: 1}, {name: inscricao, width: 14}, {name: informacao_10, width: 35},
      {name: informacao_11, width: 60}, {name: informacao_12, width: 99}, {name: ug_centralizadora, width: 6},
      {name: ispb, width: 8}]
  j:
    record: {8: "3", 14: J}
    flatten: *write_due_date
    build: *read_due_date
    columns: [
      {name: banco, width: 3}, {name: lote, width: 4}, {name: sequencia, width: 5}, {name: tipo_movimento, width: 1},
      {name: instrucao, width: 2}, {name: codigo_barras, width: 44}, {name: beneficiario, width: 30},
      {name: vencimento, from: vencimento_campo, width: 8}, {name: valor, width: 15, pad: 0, implied-decimals: 2},
      {name: desconto, width: 15, pad: 0, implied-decimals: 2},
      {name: acrescimos, width: 15, pad: 0, implied-decimals: 2},
      {name: data_pagamento, width: 8, pad: 0, format: ddMMyyyy},
      {name: valor_pagamento, width: 15, pad: 0, implied-decimals: 2}, {name: quantidade_moeda, width: 15},
      {name: seu_numero, width: 20}, {name: nosso_numero, width: 20}, {name: moeda, width: 2},
      {name: reservado, width: 6}, {name: ocorrencias, width: 10}]
  j52:
    record: {8: "3", 14: J, 18: "52"}
    # A barcode may start with 52 too. It has its currency, 9, where this segment has the first zero of a number.
    has-none: {21: "9"}
    columns: [
      {name: banco, width: 3}, {name: lote, width: 4}, {name: sequencia, width: 5}, {name: reservado, width: 1},
      {name: movimento, width: 2}, {name: pagador_tipo_inscricao, width: 1}, {name: pagador_inscricao, width: 15},
      {name: pagador, width: 40}, {name: beneficiario_tipo_inscricao, width: 1},
      {name: beneficiario_inscricao, width: 15}, {name: beneficiario, width: 40},
      {name: avalista_tipo_inscricao, width: 1}, {name: avalista_inscricao, width: 15}, {name: avalista, width: 40},
      {name: reservado_2, width: 53}]
  e:
    record: {8: "3", 14: E}
    columns: [
      {name: banco, width: 3}, {name: lote, width: 4}, {name: sequencia, width: 5}, {name: reservado, width: 3},
      {name: tipo_inscricao, width: 1}, {name: inscricao, width: 14}, {name: convenio, width: 20},
      {name: agencia, width: 5}, {name: agencia_dv, width: 1}, {name: conta, width: 12}, {name: conta_dv, width: 1},
      {name: agencia_conta_dv, width: 1}, {name: empresa, width: 30}, {name: reservado_2, width: 6},
      {name: natureza, width: 3}, {name: tipo_complemento, width: 2}, {name: complemento, width: 20},
      {name: isento_cpmf, width: 1}, {name: data_contabil, width: 8},
      {name: data_lancamento, width: 8, pad: 0, format: ddMMyyyy},
      {name: valor, width: 18, pad: 0, implied-decimals: 2}, {name: debito_credito, width: 1},
      {name: categoria, width: 3}, {name: codigo_historico, width: 4}, {name: historico, width: 25},
      {name: documento, width: 39}]
  outro:
    record: {8: "3"}
    columns: [
      {name: banco, width: 3}, {name: lote, width: 4}, {name: sequencia, width: 5}, {name: segmento, width: 1},
      {name: dados, width: 226}]
  lote_trailer:
    record: {8: "5"}
    occurs: 1
    check:
      # What Santander sends back counts in a way of its own.
      registros: >
        if(lote.banco <> '033' or count(t) = 0,
           2 + count(p) + count(q) + count(r) + count(t) + count(u) + count(a) + count(b) + count(j) + count(j52) +
           count(e) + count(outro))
      # A lot of new payments, which the bank has not yet answered, starts this field with their sum or with zeros.
      totais: >
        if(count(a) + count(j) > 0 and count(outro) filter (where segmento in ('N', 'O')) = 0 and
           count(a) filter (where a.tipo_movimento <> '0' or a.ocorrencias <> '') = 0 and
           count(j) filter (where j.tipo_movimento <> '0' or j.ocorrencias <> '') = 0 and
           regexp_like(left(max(lote_trailer.totais), 18), '[1-9]'),
           format_number(100 * (sum(a.valor) + sum(j.valor_pagamento)), '000000000000000000') ||
           substr(max(lote_trailer.totais), 19))
    columns: [
      {name: banco, width: 3}, {name: lote, width: 4}, {name: reservado, width: 9}, {name: registros, width: 6},
      {name: totais, width: 217}]
  trailer:
    record: {8: "9"}
    occurs: 1
    check:
      lotes: count(lote)
      registros: >
        2 + 2 * count(lote) + count(p) + count(q) + count(r) + count(t) + count(u) + count(a) + count(b) + count(j) +
        count(j52) + count(e) + count(outro)
    columns: [
      {name: banco, width: 3}, {name: lote, width: 4}, {name: reservado, width: 9}, {name: lotes, width: 6, pad: 0},
      {name: registros, width: 6, pad: 0}, {name: contas, width: 6}, {name: reservado_2, width: 205}]
