# Brazil's SPED Fiscal tax ledger (EFD ICMS/IPI), to XML and back: 270 record types, framed by bars.
#   xmlmap build mappings/sped/efd.txt -m mappings/sped.yaml -o out/efd.xml
#   xmlmap flatten out/efd.xml -m mappings/sped.yaml -o out/efd.txt
#
# Fields have the names of the official layout. Records of special sectors (ISS, passenger transport, telecoms and the
# like) keep theirs unsplit, in one `campos` element. A record that has grown from one year's layout to the next notes
# an older length in `@campos`. The signature after record 9999 is passed over, and the summary says so.
text:
  delimiter: "|"
  initiator: "|"
  terminator: "|"
  decimal: ","
  date-format: ddMMyyyy
  encoding: ISO-8859-1
  newline: "\r\n"
  comment: "#"
  ragged: true

tree:
  efd:
    R0000: {$loop: r0000, cod_ver: cod_ver, cod_fin: cod_fin, dt_ini: dt_ini date, dt_fin: dt_fin date, nome: nome,
      cnpj: cnpj, cpf: cpf, uf: uf, ie: ie, cod_mun: cod_mun, im: im, suframa: suframa, ind_perfil: ind_perfil,
      ind_ativ: ind_ativ}
    bloco_0:
      R0001: {$loop: r0001, ind_mov: ind_mov}
      R0002: {$loop: r0002, clas_estab_ind: clas_estab_ind}
      R0005: {$loop: r0005, fantasia: fantasia, cep: cep, end: end, num: num, compl: compl, bairro: bairro,
        fone: fone, fax: fax, email: email}
      R0015: {$loop: r0015, uf_st: uf_st, ie_st: ie_st}
      R0100: {$loop: r0100, nome: nome, cpf: cpf, crc: crc, cnpj: cnpj, cep: cep, end: end, num: num, compl: compl,
        bairro: bairro, fone: fone, fax: fax, email: email, cod_mun: cod_mun}
      R0150: {
        $loop: r0150, cod_part: cod_part, nome: nome, cod_pais: cod_pais, cnpj: cnpj, cpf: cpf, ie: ie,
        cod_mun: cod_mun, suframa: suframa, end: end, num: num, compl: compl, bairro: bairro,
        R0175: {$loop: r0175, dt_alt: dt_alt date, nr_campo: nr_campo, cont_ant: cont_ant}}
      R0190: {$loop: r0190, unid: unid, descr: descr}
      R0200: {
        $loop: r0200, "@campos": campos, cod_item: cod_item, descr_item: descr_item, cod_barra: cod_barra,
        cod_ant_item: cod_ant_item, unid_inv: unid_inv, tipo_item: tipo_item, cod_ncm: cod_ncm, ex_ipi: ex_ipi,
        cod_gen: cod_gen, cod_lst: cod_lst, aliq_icms: aliq_icms decimal, cest: cest,
        R0205: {$loop: r0205, descr_ant_item: descr_ant_item, dt_ini: dt_ini date, dt_fim: dt_fim date,
          cod_ant_item: cod_ant_item},
        R0206: {$loop: r0206, cod_comb: cod_comb},
        R0210: {$loop: r0210, cod_item_comp: cod_item_comp, qtd_comp: qtd_comp decimal, perda: perda decimal},
        R0220: {$loop: r0220, "@campos": campos, unid_conv: unid_conv, fat_conv: fat_conv decimal,
          cod_barra: cod_barra},
        R0221: {$loop: r0221, cod_item_atomico: cod_item_atomico, qtd_contida: qtd_contida decimal}}
      R0300: {
        $loop: r0300, cod_ind_bem: cod_ind_bem, ident_merc: ident_merc, descr_item: descr_item, cod_prnc: cod_prnc,
        cod_cta: cod_cta, nr_parc: nr_parc,
        R0305: {$loop: r0305, cod_ccus: cod_ccus, func: func, vida_util: vida_util}}
      R0400: {$loop: r0400, cod_nat: cod_nat, descr_nat: descr_nat}
      R0450: {$loop: r0450, cod_inf: cod_inf, txt: txt}
      R0460: {$loop: r0460, cod_obs: cod_obs, txt: txt}
      R0500: {$loop: r0500, dt_alt: dt_alt date, cod_nat_cc: cod_nat_cc, ind_cta: ind_cta, nivel: nivel,
        cod_cta: cod_cta, nome_cta: nome_cta}
      R0600: {$loop: r0600, dt_alt: dt_alt date, cod_ccus: cod_ccus, ccus: ccus}
      R0990: {$loop: r0990, qtd_lin_0: qtd_lin_0}
    bloco_b:
      B001: {$loop: b001, ind_dad: ind_dad}
      B020: {
        $loop: b020, campos: campos,
        B025: {$loop: b025, campos: campos}}
      B030: {
        $loop: b030, campos: campos,
        B035: {$loop: b035, campos: campos}}
      B350: {$loop: b350, campos: campos}
      B420: {$loop: b420, campos: campos}
      B440: {$loop: b440, campos: campos}
      B460: {$loop: b460, campos: campos}
      B470: {$loop: b470, campos: campos}
      B500: {
        $loop: b500, campos: campos,
        B510: {$loop: b510, campos: campos}}
      B990: {$loop: b990, qtd_lin_b: qtd_lin_b}
    bloco_c:
      C001: {$loop: c001, ind_mov: ind_mov}
      C100: {
        $loop: c100, "@campos": campos, ind_oper: ind_oper, ind_emit: ind_emit, cod_part: cod_part, cod_mod: cod_mod,
        cod_sit: cod_sit, ser: ser, num_doc: num_doc, chv_nfe: chv_nfe, dt_doc: dt_doc date, dt_e_s: dt_e_s date,
        vl_doc: vl_doc decimal, ind_pgto: ind_pgto, vl_desc: vl_desc decimal, vl_abat_nt: vl_abat_nt decimal,
        vl_merc: vl_merc decimal, ind_frt: ind_frt, vl_frt: vl_frt decimal, vl_seg: vl_seg decimal,
        vl_out_da: vl_out_da decimal, vl_bc_icms: vl_bc_icms decimal, vl_icms: vl_icms decimal,
        vl_bc_icms_st: vl_bc_icms_st decimal, vl_icms_st: vl_icms_st decimal, vl_ipi: vl_ipi decimal,
        vl_pis: vl_pis decimal, vl_cofins: vl_cofins decimal, vl_pis_st: vl_pis_st decimal,
        vl_cofins_st: vl_cofins_st decimal,
        C101: {$loop: c101, vl_fcp_uf_dest: vl_fcp_uf_dest decimal, vl_icms_uf_dest: vl_icms_uf_dest decimal,
          vl_icms_uf_rem: vl_icms_uf_rem decimal},
        C105: {$loop: c105, oper: oper, uf: uf},
        C110: {$loop: c110, cod_inf: cod_inf, txt_compl: txt_compl,
          C111: {$loop: c111, num_proc: num_proc, ind_proc: ind_proc},
          C112: {$loop: c112, cod_da: cod_da, uf: uf, num_da: num_da, cod_aut: cod_aut, vl_da: vl_da decimal,
            dt_vcto: dt_vcto date, dt_pgto: dt_pgto date},
          C113: {$loop: c113, "@campos": campos, ind_oper: ind_oper, ind_emit: ind_emit, cod_part: cod_part,
            cod_mod: cod_mod, ser: ser, sub: sub, num_doc: num_doc, dt_doc: dt_doc date, chv_doce: chv_doce},
          C114: {$loop: c114, cod_mod: cod_mod, ecf_fab: ecf_fab, ecf_cx: ecf_cx, num_doc: num_doc,
            dt_doc: dt_doc date},
          C115: {$loop: c115, ind_carga: ind_carga, cnpj_col: cnpj_col, ie_col: ie_col, cpf_col: cpf_col,
            cod_mun_col: cod_mun_col, cnpj_entg: cnpj_entg, ie_entg: ie_entg, cpf_entg: cpf_entg,
            cod_mun_entg: cod_mun_entg},
          C116: {$loop: c116, cod_mod: cod_mod, nr_sat: nr_sat, chv_cfe: chv_cfe, num_cfe: num_cfe,
            dt_doc: dt_doc date}},
        C120: {$loop: c120, cod_doc_imp: cod_doc_imp, num_doc_imp: num_doc_imp, pis_imp: pis_imp decimal,
          cofins_imp: cofins_imp decimal, num_acdraw: num_acdraw},
        C130: {$loop: c130, vl_serv_nt: vl_serv_nt decimal, vl_bc_issqn: vl_bc_issqn decimal,
          vl_issqn: vl_issqn decimal, vl_bc_irrf: vl_bc_irrf decimal, vl_irrf: vl_irrf decimal,
          vl_bc_prev: vl_bc_prev decimal, vl_prev: vl_prev decimal},
        C140: {$loop: c140, ind_emit: ind_emit, ind_tit: ind_tit, desc_tit: desc_tit, num_tit: num_tit,
          qtd_parc: qtd_parc, vl_tit: vl_tit decimal,
          C141: {$loop: c141, num_parc: num_parc, dt_vcto: dt_vcto date, vl_parc: vl_parc decimal}},
        C160: {$loop: c160, cod_part: cod_part, veic_id: veic_id, qtd_vol: qtd_vol decimal,
          peso_brt: peso_brt decimal, peso_liq: peso_liq decimal, uf_id: uf_id},
        C165: {$loop: c165, cod_part: cod_part, veic_id: veic_id, cod_aut: cod_aut, nr_passe: nr_passe, hora: hora,
          temper: temper, qtd_vol: qtd_vol decimal, peso_brt: peso_brt decimal, peso_liq: peso_liq decimal,
          nom_mot: nom_mot, cpf: cpf, uf_id: uf_id},
        C170: {$loop: c170, $position: position, "@campos": campos, num_item: num_item, cod_item: cod_item,
          descr_compl: descr_compl, qtd: qtd decimal, unid: unid, vl_item: vl_item decimal, vl_desc: vl_desc decimal,
          ind_mov: ind_mov, cst_icms: cst_icms, cfop: cfop, cod_nat: cod_nat, vl_bc_icms: vl_bc_icms decimal,
          aliq_icms: aliq_icms decimal, vl_icms: vl_icms decimal, vl_bc_icms_st: vl_bc_icms_st decimal,
          aliq_st: aliq_st decimal, vl_icms_st: vl_icms_st decimal, ind_apur: ind_apur, cst_ipi: cst_ipi,
          cod_enq: cod_enq, vl_bc_ipi: vl_bc_ipi decimal, aliq_ipi: aliq_ipi decimal, vl_ipi: vl_ipi decimal,
          cst_pis: cst_pis, vl_bc_pis: vl_bc_pis decimal, aliq_pis: aliq_pis decimal,
          quant_bc_pis: quant_bc_pis decimal, aliq_pis_quant: aliq_pis_quant decimal, vl_pis: vl_pis decimal,
          cst_cofins: cst_cofins, vl_bc_cofins: vl_bc_cofins decimal, aliq_cofins: aliq_cofins decimal,
          quant_bc_cofins: quant_bc_cofins decimal, aliq_cofins_quant: aliq_cofins_quant decimal,
          vl_cofins: vl_cofins decimal, cod_cta: cod_cta, vl_abat_nt: vl_abat_nt decimal,
          C171: {$loop: c171, num_tanque: num_tanque, qtde: qtde decimal},
          C172: {$loop: c172, vl_bc_issqn: vl_bc_issqn decimal, aliq_issqn: aliq_issqn decimal,
            vl_issqn: vl_issqn decimal},
          C173: {$loop: c173, lote_med: lote_med, qtd_item: qtd_item decimal, dt_fab: dt_fab date,
            dt_val: dt_val date, ind_med: ind_med, tp_prod: tp_prod, vl_tab_max: vl_tab_max decimal},
          C174: {$loop: c174, ind_arm: ind_arm, num_arm: num_arm, descr_compl: descr_compl},
          C175: {$loop: c175, ind_veic_oper: ind_veic_oper, cnpj: cnpj, uf: uf, chassi_veic: chassi_veic},
          C176: {$loop: c176, campos: campos},
          C177: {$loop: c177, campos: campos},
          C178: {$loop: c178, cl_enq: cl_enq, vl_unid: vl_unid decimal, quant_pad: quant_pad decimal},
          C179: {$loop: c179, bc_st_orig_dest: bc_st_orig_dest decimal, icms_st_rep: icms_st_rep decimal,
            icms_st_compl: icms_st_compl decimal, bc_ret: bc_ret decimal, icms_ret: icms_ret decimal},
          C180: {$loop: c180, campos: campos},
          C181: {$loop: c181, campos: campos}},
        C185: {$loop: c185, campos: campos},
        C186: {$loop: c186, campos: campos},
        C190: {$loop: c190, $position: position, "@campos": campos, cst_icms: cst_icms, cfop: cfop,
          aliq_icms: aliq_icms decimal, vl_opr: vl_opr decimal, vl_bc_icms: vl_bc_icms decimal,
          vl_icms: vl_icms decimal, vl_bc_icms_st: vl_bc_icms_st decimal, vl_icms_st: vl_icms_st decimal,
          vl_red_bc: vl_red_bc decimal, vl_ipi: vl_ipi decimal, cod_obs: cod_obs,
          C191: {$loop: c191, vl_fcp_op: vl_fcp_op decimal, vl_fcp_st: vl_fcp_st decimal,
            vl_fcp_ret: vl_fcp_ret decimal}},
        C195: {$loop: c195, cod_obs: cod_obs, txt_compl: txt_compl,
          C197: {$loop: c197, cod_aj: cod_aj, descr_compl_aj: descr_compl_aj, cod_item: cod_item,
            vl_bc_icms: vl_bc_icms decimal, aliq_icms: aliq_icms decimal, vl_icms: vl_icms decimal,
            vl_outros: vl_outros decimal}}}
      C300: {
        $loop: c300, cod_mod: cod_mod, ser: ser, sub: sub, num_doc_ini: num_doc_ini, num_doc_fin: num_doc_fin,
        dt_doc: dt_doc date, vl_doc: vl_doc decimal, vl_pis: vl_pis decimal, vl_cofins: vl_cofins decimal,
        cod_cta: cod_cta,
        C310: {$loop: c310, num_doc_canc: num_doc_canc},
        C320: {$loop: c320, cst_icms: cst_icms, cfop: cfop, aliq_icms: aliq_icms decimal, vl_opr: vl_opr decimal,
          vl_bc_icms: vl_bc_icms decimal, vl_icms: vl_icms decimal, vl_red_bc: vl_red_bc decimal, cod_obs: cod_obs,
          C321: {$loop: c321, cod_item: cod_item, qtd: qtd decimal, unid: unid, vl_item: vl_item decimal,
            vl_desc: vl_desc decimal, vl_bc_icms: vl_bc_icms decimal, vl_icms: vl_icms decimal,
            vl_pis: vl_pis decimal, vl_cofins: vl_cofins decimal,
            C330: {$loop: c330, campos: campos}}}}
      C350: {
        $loop: c350, "@campos": campos, ser: ser, sub_ser: sub_ser, num_doc: num_doc, dt_doc: dt_doc date,
        cnpj_cpf: cnpj_cpf, vl_merc: vl_merc decimal, vl_doc: vl_doc decimal, vl_desc: vl_desc decimal,
        vl_pis: vl_pis decimal, vl_cofins: vl_cofins decimal, cod_cta: cod_cta,
        C370: {$loop: c370, num_item: num_item, cod_item: cod_item, qtd: qtd decimal, unid: unid,
          vl_item: vl_item decimal, vl_desc: vl_desc decimal,
          C380: {$loop: c380, campos: campos}},
        C390: {$loop: c390, cst_icms: cst_icms, cfop: cfop, aliq_icms: aliq_icms decimal, vl_opr: vl_opr decimal,
          vl_bc_icms: vl_bc_icms decimal, vl_icms: vl_icms decimal, vl_red_bc: vl_red_bc decimal, cod_obs: cod_obs}}
      C400: {
        $loop: c400, cod_mod: cod_mod, ecf_mod: ecf_mod, ecf_fab: ecf_fab, ecf_cx: ecf_cx,
        C405: {$loop: c405, dt_doc: dt_doc date, cro: cro, crz: crz, num_coo_fin: num_coo_fin, gt_fin: gt_fin decimal,
          vl_brt: vl_brt decimal,
          C410: {$loop: c410, vl_pis: vl_pis decimal, vl_cofins: vl_cofins decimal},
          C420: {$loop: c420, cod_tot_par: cod_tot_par, vlr_acum_tot: vlr_acum_tot decimal, nr_tot: nr_tot,
            descr_nr_tot: descr_nr_tot,
            C425: {$loop: c425, cod_item: cod_item, qtd: qtd decimal, unid: unid, vl_item: vl_item decimal,
              vl_pis: vl_pis decimal, vl_cofins: vl_cofins decimal,
              C430: {$loop: c430, campos: campos}}},
          C460: {$loop: c460, cod_mod: cod_mod, cod_sit: cod_sit, num_doc: num_doc, dt_doc: dt_doc date,
            vl_doc: vl_doc decimal, vl_pis: vl_pis decimal, vl_cofins: vl_cofins decimal, cpf_cnpj: cpf_cnpj,
            nom_adq: nom_adq,
            C465: {$loop: c465, campos: campos},
            C470: {$loop: c470, cod_item: cod_item, qtd: qtd decimal, qtd_canc: qtd_canc decimal, unid: unid,
              vl_item: vl_item decimal, cst_icms: cst_icms, cfop: cfop, aliq_icms: aliq_icms decimal,
              vl_pis: vl_pis decimal, vl_cofins: vl_cofins decimal,
              C480: {$loop: c480, campos: campos}}},
          C490: {$loop: c490, cst_icms: cst_icms, cfop: cfop, aliq_icms: aliq_icms decimal, vl_opr: vl_opr decimal,
            vl_bc_icms: vl_bc_icms decimal, vl_icms: vl_icms decimal, cod_obs: cod_obs}}}
      C495: {$loop: c495, campos: campos}
      C500: {
        $loop: c500, "@campos": campos, ind_oper: ind_oper, ind_emit: ind_emit, cod_part: cod_part, cod_mod: cod_mod,
        cod_sit: cod_sit, ser: ser, sub: sub, cod_cons: cod_cons, num_doc: num_doc, dt_doc: dt_doc date,
        dt_e_s: dt_e_s date, vl_doc: vl_doc decimal, vl_desc: vl_desc decimal, vl_forn: vl_forn decimal,
        vl_serv_nt: vl_serv_nt decimal, vl_terc: vl_terc decimal, vl_da: vl_da decimal,
        vl_bc_icms: vl_bc_icms decimal, vl_icms: vl_icms decimal, vl_bc_icms_st: vl_bc_icms_st decimal,
        vl_icms_st: vl_icms_st decimal, cod_inf: cod_inf, vl_pis: vl_pis decimal, vl_cofins: vl_cofins decimal,
        tp_ligacao: tp_ligacao, cod_grupo_tensao: cod_grupo_tensao, chv_doce: chv_doce, fin_doce: fin_doce,
        chv_doce_ref: chv_doce_ref, ind_dest: ind_dest, cod_mun_dest: cod_mun_dest, cod_cta: cod_cta,
        cod_mod_doc_ref: cod_mod_doc_ref, hash_doc_ref: hash_doc_ref, ser_doc_ref: ser_doc_ref,
        num_doc_ref: num_doc_ref, mes_doc_ref: mes_doc_ref, ener_injet: ener_injet decimal,
        outras_ded: outras_ded decimal,
        C510: {$loop: c510, num_item: num_item, cod_item: cod_item, cod_class: cod_class, qtd: qtd decimal,
          unid: unid, vl_item: vl_item decimal, vl_desc: vl_desc decimal, cst_icms: cst_icms, cfop: cfop,
          vl_bc_icms: vl_bc_icms decimal, aliq_icms: aliq_icms decimal, vl_icms: vl_icms decimal,
          vl_bc_icms_st: vl_bc_icms_st decimal, aliq_st: aliq_st decimal, vl_icms_st: vl_icms_st decimal,
          ind_rec: ind_rec, cod_part: cod_part, vl_pis: vl_pis decimal, vl_cofins: vl_cofins decimal, cod_cta: cod_cta},
        C590: {$loop: c590, cst_icms: cst_icms, cfop: cfop, aliq_icms: aliq_icms decimal, vl_opr: vl_opr decimal,
          vl_bc_icms: vl_bc_icms decimal, vl_icms: vl_icms decimal, vl_bc_icms_st: vl_bc_icms_st decimal,
          vl_icms_st: vl_icms_st decimal, vl_red_bc: vl_red_bc decimal, cod_obs: cod_obs,
          C591: {$loop: c591, vl_fcp_op: vl_fcp_op decimal, vl_fcp_st: vl_fcp_st decimal}},
        C595: {$loop: c595, cod_obs: cod_obs, txt_compl: txt_compl,
          C597: {$loop: c597, cod_aj: cod_aj, descr_compl_aj: descr_compl_aj, cod_item: cod_item,
            vl_bc_icms: vl_bc_icms decimal, aliq_icms: aliq_icms decimal, vl_icms: vl_icms decimal,
            vl_outros: vl_outros decimal}}}
      C600: {
        $loop: c600, campos: campos,
        C601: {$loop: c601, campos: campos},
        C610: {$loop: c610, campos: campos},
        C690: {$loop: c690, campos: campos}}
      C700: {
        $loop: c700, campos: campos,
        C790: {$loop: c790, campos: campos,
          C791: {$loop: c791, campos: campos}}}
      C800: {
        $loop: c800, cod_mod: cod_mod, cod_sit: cod_sit, num_cfe: num_cfe, dt_doc: dt_doc date,
        vl_cfe: vl_cfe decimal, vl_pis: vl_pis decimal, vl_cofins: vl_cofins decimal, cnpj_cpf: cnpj_cpf,
        nr_sat: nr_sat, chv_cfe: chv_cfe, vl_desc: vl_desc decimal, vl_merc: vl_merc decimal,
        vl_out_da: vl_out_da decimal, vl_icms: vl_icms decimal, vl_pis_st: vl_pis_st decimal,
        vl_cofins_st: vl_cofins_st decimal,
        C810: {$loop: c810, campos: campos,
          C815: {$loop: c815, campos: campos}},
        C850: {$loop: c850, cst_icms: cst_icms, cfop: cfop, aliq_icms: aliq_icms decimal, vl_opr: vl_opr decimal,
          vl_bc_icms: vl_bc_icms decimal, vl_icms: vl_icms decimal, cod_obs: cod_obs},
        C855: {$loop: c855, cod_obs: cod_obs, txt_compl: txt_compl,
          C857: {$loop: c857, cod_aj: cod_aj, descr_compl_aj: descr_compl_aj, cod_item: cod_item,
            vl_bc_icms: vl_bc_icms decimal, aliq_icms: aliq_icms decimal, vl_icms: vl_icms decimal,
            vl_outros: vl_outros decimal}}}
      C860: {
        $loop: c860, cod_mod: cod_mod, nr_sat: nr_sat, dt_doc: dt_doc date, doc_ini: doc_ini, doc_fim: doc_fim,
        C870: {$loop: c870, campos: campos,
          C880: {$loop: c880, campos: campos}},
        C890: {$loop: c890, cst_icms: cst_icms, cfop: cfop, aliq_icms: aliq_icms decimal, vl_opr: vl_opr decimal,
          vl_bc_icms: vl_bc_icms decimal, vl_icms: vl_icms decimal, cod_obs: cod_obs},
        C895: {$loop: c895, cod_obs: cod_obs, txt_compl: txt_compl,
          C897: {$loop: c897, cod_aj: cod_aj, descr_compl_aj: descr_compl_aj, cod_item: cod_item,
            vl_bc_icms: vl_bc_icms decimal, aliq_icms: aliq_icms decimal, vl_icms: vl_icms decimal,
            vl_outros: vl_outros decimal}}}
      C990: {$loop: c990, qtd_lin_c: qtd_lin_c}
    bloco_d:
      D001: {$loop: d001, ind_mov: ind_mov}
      D100: {
        $loop: d100, "@campos": campos, ind_oper: ind_oper, ind_emit: ind_emit, cod_part: cod_part, cod_mod: cod_mod,
        cod_sit: cod_sit, ser: ser, sub: sub, num_doc: num_doc, chv_cte: chv_cte, dt_doc: dt_doc date,
        dt_a_p: dt_a_p date, tp_cte: tp_cte, chv_cte_ref: chv_cte_ref, vl_doc: vl_doc decimal,
        vl_desc: vl_desc decimal, ind_frt: ind_frt, vl_serv: vl_serv decimal, vl_bc_icms: vl_bc_icms decimal,
        vl_icms: vl_icms decimal, vl_nt: vl_nt decimal, cod_inf: cod_inf, cod_cta: cod_cta,
        cod_mun_orig: cod_mun_orig, cod_mun_dest: cod_mun_dest,
        D101: {$loop: d101, vl_fcp_uf_dest: vl_fcp_uf_dest decimal, vl_icms_uf_dest: vl_icms_uf_dest decimal,
          vl_icms_uf_rem: vl_icms_uf_rem decimal},
        D110: {$loop: d110, num_item: num_item, cod_item: cod_item, vl_serv: vl_serv decimal, vl_out: vl_out decimal,
          D120: {$loop: d120, cod_mun_orig: cod_mun_orig, cod_mun_dest: cod_mun_dest, veic_id: veic_id, uf_id: uf_id}},
        D130: {$loop: d130, campos: campos},
        D140: {$loop: d140, campos: campos},
        D150: {$loop: d150, campos: campos},
        D160: {$loop: d160, campos: campos,
          D161: {$loop: d161, campos: campos},
          D162: {$loop: d162, campos: campos}},
        D170: {$loop: d170, campos: campos},
        D180: {$loop: d180, campos: campos},
        D190: {$loop: d190, cst_icms: cst_icms, cfop: cfop, aliq_icms: aliq_icms decimal, vl_opr: vl_opr decimal,
          vl_bc_icms: vl_bc_icms decimal, vl_icms: vl_icms decimal, vl_red_bc: vl_red_bc decimal, cod_obs: cod_obs},
        D195: {$loop: d195, cod_obs: cod_obs, txt_compl: txt_compl,
          D197: {$loop: d197, cod_aj: cod_aj, descr_compl_aj: descr_compl_aj, cod_item: cod_item,
            vl_bc_icms: vl_bc_icms decimal, aliq_icms: aliq_icms decimal, vl_icms: vl_icms decimal,
            vl_outros: vl_outros decimal}}}
      D300: {
        $loop: d300, campos: campos,
        D301: {$loop: d301, campos: campos},
        D310: {$loop: d310, campos: campos}}
      D350: {
        $loop: d350, campos: campos,
        D355: {$loop: d355, campos: campos,
          D360: {$loop: d360, campos: campos},
          D365: {$loop: d365, campos: campos,
            D370: {$loop: d370, campos: campos}},
          D390: {$loop: d390, campos: campos}}}
      D400: {
        $loop: d400, campos: campos,
        D410: {$loop: d410, campos: campos,
          D411: {$loop: d411, campos: campos}},
        D420: {$loop: d420, campos: campos}}
      D500: {
        $loop: d500, ind_oper: ind_oper, ind_emit: ind_emit, cod_part: cod_part, cod_mod: cod_mod, cod_sit: cod_sit,
        ser: ser, sub: sub, num_doc: num_doc, dt_doc: dt_doc date, dt_a_p: dt_a_p date, vl_doc: vl_doc decimal,
        vl_desc: vl_desc decimal, vl_serv: vl_serv decimal, vl_serv_nt: vl_serv_nt decimal, vl_terc: vl_terc decimal,
        vl_da: vl_da decimal, vl_bc_icms: vl_bc_icms decimal, vl_icms: vl_icms decimal, cod_inf: cod_inf,
        vl_pis: vl_pis decimal, vl_cofins: vl_cofins decimal, cod_cta: cod_cta, tp_assinante: tp_assinante,
        D510: {$loop: d510, campos: campos},
        D530: {$loop: d530, campos: campos},
        D590: {$loop: d590, cst_icms: cst_icms, cfop: cfop, aliq_icms: aliq_icms decimal, vl_opr: vl_opr decimal,
          vl_bc_icms: vl_bc_icms decimal, vl_icms: vl_icms decimal, vl_bc_icms_st: vl_bc_icms_st decimal,
          vl_icms_st: vl_icms_st decimal, vl_red_bc: vl_red_bc decimal, cod_obs: cod_obs}}
      D600: {
        $loop: d600, campos: campos,
        D610: {$loop: d610, campos: campos},
        D690: {$loop: d690, campos: campos}}
      D695: {
        $loop: d695, campos: campos,
        D696: {$loop: d696, campos: campos,
          D697: {$loop: d697, campos: campos}}}
      D700: {
        $loop: d700, campos: campos,
        D730: {$loop: d730, campos: campos,
          D731: {$loop: d731, campos: campos}},
        D735: {$loop: d735, campos: campos,
          D737: {$loop: d737, campos: campos}}}
      D750: {
        $loop: d750, campos: campos,
        D760: {$loop: d760, campos: campos,
          D761: {$loop: d761, campos: campos}}}
      D990: {$loop: d990, qtd_lin_d: qtd_lin_d}
    bloco_e:
      E001: {$loop: e001, ind_mov: ind_mov}
      E100: {
        $loop: e100, dt_ini: dt_ini date, dt_fin: dt_fin date,
        E110: {$loop: e110, vl_tot_debitos: vl_tot_debitos decimal, vl_aj_debitos: vl_aj_debitos decimal,
          vl_tot_aj_debitos: vl_tot_aj_debitos decimal, vl_estornos_cred: vl_estornos_cred decimal,
          vl_tot_creditos: vl_tot_creditos decimal, vl_aj_creditos: vl_aj_creditos decimal,
          vl_tot_aj_creditos: vl_tot_aj_creditos decimal, vl_estornos_deb: vl_estornos_deb decimal,
          vl_sld_credor_ant: vl_sld_credor_ant decimal, vl_sld_apurado: vl_sld_apurado decimal,
          vl_tot_ded: vl_tot_ded decimal, vl_icms_recolher: vl_icms_recolher decimal,
          vl_sld_credor_transportar: vl_sld_credor_transportar decimal, deb_esp: deb_esp decimal,
          E111: {$loop: e111, cod_aj_apur: cod_aj_apur, descr_compl_aj: descr_compl_aj, vl_aj_apur: vl_aj_apur decimal,
            E112: {$loop: e112, num_da: num_da, num_proc: num_proc, ind_proc: ind_proc, proc: proc,
              txt_compl: txt_compl},
            E113: {$loop: e113, "@campos": campos, cod_part: cod_part, cod_mod: cod_mod, ser: ser, sub: sub,
              num_doc: num_doc, dt_doc: dt_doc date, cod_item: cod_item, vl_aj_item: vl_aj_item decimal,
              chv_doce: chv_doce}},
          E115: {$loop: e115, cod_inf_adic: cod_inf_adic, vl_inf_adic: vl_inf_adic decimal,
            descr_compl_aj: descr_compl_aj},
          E116: {$loop: e116, cod_or: cod_or, vl_or: vl_or decimal, dt_vcto: dt_vcto date, cod_rec: cod_rec,
            num_proc: num_proc, ind_proc: ind_proc, proc: proc, txt_compl: txt_compl, mes_ref: mes_ref}}}
      E200: {
        $loop: e200, uf: uf, dt_ini: dt_ini date, dt_fin: dt_fin date,
        E210: {$loop: e210, ind_mov_st: ind_mov_st, vl_sld_cred_ant_st: vl_sld_cred_ant_st decimal,
          vl_devol_st: vl_devol_st decimal, vl_ressarc_st: vl_ressarc_st decimal,
          vl_out_cred_st: vl_out_cred_st decimal, vl_aj_creditos_st: vl_aj_creditos_st decimal,
          vl_retencao_st: vl_retencao_st decimal, vl_out_deb_st: vl_out_deb_st decimal,
          vl_aj_debitos_st: vl_aj_debitos_st decimal, vl_sld_dev_ant_st: vl_sld_dev_ant_st decimal,
          vl_deducoes_st: vl_deducoes_st decimal, vl_icms_recol_st: vl_icms_recol_st decimal,
          vl_sld_cred_st_transportar: vl_sld_cred_st_transportar decimal, deb_esp_st: deb_esp_st decimal,
          E220: {$loop: e220, cod_aj_apur: cod_aj_apur, descr_compl_aj: descr_compl_aj, vl_aj_apur: vl_aj_apur decimal,
            E230: {$loop: e230, num_da: num_da, num_proc: num_proc, ind_proc: ind_proc, proc: proc,
              txt_compl: txt_compl},
            E240: {$loop: e240, "@campos": campos, cod_part: cod_part, cod_mod: cod_mod, ser: ser, sub: sub,
              num_doc: num_doc, dt_doc: dt_doc date, cod_item: cod_item, vl_aj_item: vl_aj_item decimal,
              chv_doce: chv_doce}},
          E250: {$loop: e250, cod_or: cod_or, vl_or: vl_or decimal, dt_vcto: dt_vcto date, cod_rec: cod_rec,
            num_proc: num_proc, ind_proc: ind_proc, proc: proc, txt_compl: txt_compl, mes_ref: mes_ref}}}
      E300: {
        $loop: e300, uf: uf, dt_ini: dt_ini date, dt_fin: dt_fin date,
        E310: {$loop: e310, ind_mov_fcp_difal: ind_mov_fcp_difal,
          vl_sld_cred_ant_difal: vl_sld_cred_ant_difal decimal, vl_tot_debitos_difal: vl_tot_debitos_difal decimal,
          vl_out_deb_difal: vl_out_deb_difal decimal, vl_tot_creditos_difal: vl_tot_creditos_difal decimal,
          vl_out_cred_difal: vl_out_cred_difal decimal, vl_sld_dev_ant_difal: vl_sld_dev_ant_difal decimal,
          vl_deducoes_difal: vl_deducoes_difal decimal, vl_recol_difal: vl_recol_difal decimal,
          vl_sld_cred_transportar_difal: vl_sld_cred_transportar_difal decimal, deb_esp_difal: deb_esp_difal decimal,
          vl_sld_cred_ant_fcp: vl_sld_cred_ant_fcp decimal, vl_tot_deb_fcp: vl_tot_deb_fcp decimal,
          vl_out_deb_fcp: vl_out_deb_fcp decimal, vl_tot_cred_fcp: vl_tot_cred_fcp decimal,
          vl_out_cred_fcp: vl_out_cred_fcp decimal, vl_sld_dev_ant_fcp: vl_sld_dev_ant_fcp decimal,
          vl_deducoes_fcp: vl_deducoes_fcp decimal, vl_recol_fcp: vl_recol_fcp decimal,
          vl_sld_cred_transportar_fcp: vl_sld_cred_transportar_fcp decimal, deb_esp_fcp: deb_esp_fcp decimal,
          E311: {$loop: e311, cod_aj_apur: cod_aj_apur, descr_compl_aj: descr_compl_aj, vl_aj_apur: vl_aj_apur decimal,
            E312: {$loop: e312, num_da: num_da, num_proc: num_proc, ind_proc: ind_proc, proc: proc,
              txt_compl: txt_compl},
            E313: {$loop: e313, campos: campos}},
          E316: {$loop: e316, cod_or: cod_or, vl_or: vl_or decimal, dt_vcto: dt_vcto date, cod_rec: cod_rec,
            num_proc: num_proc, ind_proc: ind_proc, proc: proc, txt_compl: txt_compl, mes_ref: mes_ref}}}
      E500: {
        $loop: e500, ind_apur: ind_apur, dt_ini: dt_ini date, dt_fin: dt_fin date,
        E510: {$loop: e510, cfop: cfop, cst_ipi: cst_ipi, vl_cont_ipi: vl_cont_ipi decimal,
          vl_bc_ipi: vl_bc_ipi decimal, vl_ipi: vl_ipi decimal},
        E520: {$loop: e520, vl_sd_ant_ipi: vl_sd_ant_ipi decimal, vl_deb_ipi: vl_deb_ipi decimal,
          vl_cred_ipi: vl_cred_ipi decimal, vl_od_ipi: vl_od_ipi decimal, vl_oc_ipi: vl_oc_ipi decimal,
          vl_sc_ipi: vl_sc_ipi decimal, vl_sd_ipi: vl_sd_ipi decimal,
          E530: {$loop: e530, ind_aj: ind_aj, vl_aj: vl_aj decimal, cod_aj: cod_aj, ind_doc: ind_doc,
            num_doc: num_doc, descr_aj: descr_aj,
            E531: {$loop: e531, campos: campos}}}}
      E990: {$loop: e990, qtd_lin_e: qtd_lin_e}
    bloco_g:
      G001: {$loop: g001, ind_mov: ind_mov}
      G110: {
        $loop: g110, dt_ini: dt_ini date, dt_fin: dt_fin date, saldo_in_icms: saldo_in_icms decimal,
        som_parc: som_parc decimal, vl_trib_exp: vl_trib_exp decimal, vl_total: vl_total decimal,
        ind_per_sai: ind_per_sai, icms_aprop: icms_aprop decimal, som_icms_oc: som_icms_oc decimal,
        G125: {$loop: g125, cod_ind_bem: cod_ind_bem, dt_mov: dt_mov date, tipo_mov: tipo_mov,
          vl_imob_icms_op: vl_imob_icms_op decimal, vl_imob_icms_st: vl_imob_icms_st decimal,
          vl_imob_icms_frt: vl_imob_icms_frt decimal, vl_imob_icms_dif: vl_imob_icms_dif decimal, num_parc: num_parc,
          vl_parc_pass: vl_parc_pass decimal,
          G126: {$loop: g126, dt_ini: dt_ini date, dt_fim: dt_fim date, num_parc: num_parc,
            vl_parc_pass: vl_parc_pass decimal, vl_trib_oc: vl_trib_oc decimal, vl_total: vl_total decimal,
            ind_per_sai: ind_per_sai, vl_parc_aprop: vl_parc_aprop decimal},
          G130: {$loop: g130, "@campos": campos, ind_emit: ind_emit, cod_part: cod_part, cod_mod: cod_mod,
            serie: serie, num_doc: num_doc, chv_nfe_cte: chv_nfe_cte, dt_doc: dt_doc date, num_da: num_da,
            G140: {$loop: g140, "@campos": campos, num_item: num_item, cod_item: cod_item, qtde: qtde decimal,
              unid: unid, vl_icms_op_aplicado: vl_icms_op_aplicado decimal,
              vl_icms_st_aplicado: vl_icms_st_aplicado decimal, vl_icms_frt_aplicado: vl_icms_frt_aplicado decimal,
              vl_icms_dif_aplicado: vl_icms_dif_aplicado decimal}}}}
      G990: {$loop: g990, qtd_lin_g: qtd_lin_g}
    bloco_h:
      H001: {$loop: h001, ind_mov: ind_mov}
      H005: {
        $loop: h005, dt_inv: dt_inv date, vl_inv: vl_inv decimal, mot_inv: mot_inv,
        H010: {$loop: h010, "@campos": campos, cod_item: cod_item, unid: unid, qtd: qtd decimal,
          vl_unit: vl_unit decimal, vl_item: vl_item decimal, ind_prop: ind_prop, cod_part: cod_part,
          txt_compl: txt_compl, cod_cta: cod_cta, vl_item_ir: vl_item_ir decimal,
          H020: {$loop: h020, cst_icms: cst_icms, bc_icms: bc_icms decimal, vl_icms: vl_icms decimal},
          H030: {$loop: h030, campos: campos}}}
      H990: {$loop: h990, qtd_lin_h: qtd_lin_h}
    bloco_k:
      K001: {$loop: k001, ind_mov: ind_mov}
      K010: {$loop: k010, ind_tp_leiaute: ind_tp_leiaute}
      K100: {
        $loop: k100, dt_ini: dt_ini date, dt_fin: dt_fin date,
        K200: {$loop: k200, dt_est: dt_est date, cod_item: cod_item, qtd: qtd decimal, ind_est: ind_est,
          cod_part: cod_part},
        K210: {$loop: k210, campos: campos,
          K215: {$loop: k215, campos: campos}},
        K220: {$loop: k220, "@campos": campos, dt_mov: dt_mov date, cod_item_ori: cod_item_ori,
          cod_item_dest: cod_item_dest, qtd_ori: qtd_ori decimal, qtd_dest: qtd_dest decimal},
        K230: {$loop: k230, dt_ini_op: dt_ini_op date, dt_fin_op: dt_fin_op date, cod_doc_op: cod_doc_op,
          cod_item: cod_item, qtd_enc: qtd_enc decimal,
          K235: {$loop: k235, dt_saida: dt_saida date, cod_item: cod_item, qtd: qtd decimal,
            cod_ins_subst: cod_ins_subst}},
        K250: {$loop: k250, dt_prod: dt_prod date, cod_item: cod_item, qtd: qtd decimal,
          K255: {$loop: k255, dt_cons: dt_cons date, cod_item: cod_item, qtd: qtd decimal,
            cod_ins_subst: cod_ins_subst}},
        K260: {$loop: k260, campos: campos,
          K265: {$loop: k265, campos: campos}},
        K270: {$loop: k270, campos: campos,
          K275: {$loop: k275, campos: campos}},
        K280: {$loop: k280, campos: campos},
        K290: {$loop: k290, campos: campos,
          K291: {$loop: k291, campos: campos},
          K292: {$loop: k292, campos: campos}},
        K300: {$loop: k300, campos: campos,
          K301: {$loop: k301, campos: campos},
          K302: {$loop: k302, campos: campos}}}
      K990: {$loop: k990, qtd_lin_k: qtd_lin_k}
    bloco_1:
      R1001: {$loop: r1001, ind_mov: ind_mov}
      R1010: {$loop: r1010, "@campos": campos, ind_exp: ind_exp, ind_ccrf: ind_ccrf, ind_comb: ind_comb,
        ind_usina: ind_usina, ind_va: ind_va, ind_ee: ind_ee, ind_cart: ind_cart, ind_form: ind_form,
        ind_aer: ind_aer, ind_giaf1: ind_giaf1, ind_giaf3: ind_giaf3, ind_giaf4: ind_giaf4,
        ind_rest_ressarc_compl_icms: ind_rest_ressarc_compl_icms}
      R1100: {
        $loop: r1100, ind_doc: ind_doc, nro_de: nro_de, dt_de: dt_de date, nat_exp: nat_exp, nro_re: nro_re,
        dt_re: dt_re date, chc_emb: chc_emb, dt_chc: dt_chc date, dt_avb: dt_avb date, tp_chc: tp_chc, pais: pais,
        R1105: {$loop: r1105, cod_mod: cod_mod, serie: serie, num_doc: num_doc, chv_nfe: chv_nfe, dt_doc: dt_doc date,
          cod_item: cod_item,
          R1110: {$loop: r1110, cod_part: cod_part, cod_mod: cod_mod, ser: ser, num_doc: num_doc, dt_doc: dt_doc date,
            chv_nfe: chv_nfe, nr_memo: nr_memo, qtd: qtd decimal, unid: unid}}}
      R1200: {
        $loop: r1200, cod_aj_apur: cod_aj_apur, sld_cred: sld_cred decimal, cred_apr: cred_apr decimal,
        cred_receb: cred_receb decimal, cred_util: cred_util decimal, sld_cred_fim: sld_cred_fim decimal,
        R1210: {$loop: r1210, "@campos": campos, tipo_util: tipo_util, nr_doc: nr_doc,
          vl_cred_util: vl_cred_util decimal, chv_doce: chv_doce}}
      R1250: {
        $loop: r1250, campos: campos,
        R1255: {$loop: r1255, campos: campos}}
      R1300: {
        $loop: r1300, cod_item: cod_item, dt_fech: dt_fech date, estq_abert: estq_abert decimal,
        vol_entr: vol_entr decimal, vol_disp: vol_disp decimal, vol_saidas: vol_saidas decimal,
        estq_escr: estq_escr decimal, val_aj_perda: val_aj_perda decimal, val_aj_ganho: val_aj_ganho decimal,
        fech_fisico: fech_fisico decimal,
        R1310: {$loop: r1310, "@campos": campos, num_tanque: num_tanque, estq_abert: estq_abert decimal,
          vol_entr: vol_entr decimal, vol_disp: vol_disp decimal, vol_saidas: vol_saidas decimal,
          estq_escr: estq_escr decimal, val_aj_perda: val_aj_perda decimal, val_aj_ganho: val_aj_ganho decimal,
          fech_fisico: fech_fisico decimal, cap_tanque: cap_tanque,
          R1320: {$loop: r1320, num_bico: num_bico, nr_interv: nr_interv, mot_interv: mot_interv,
            nom_interv: nom_interv, cnpj_interv: cnpj_interv, cpf_interv: cpf_interv, val_fecha: val_fecha decimal,
            val_abert: val_abert decimal, vol_aferi: vol_aferi decimal, vol_vendas: vol_vendas decimal}}}
      R1350: {
        $loop: r1350, serie: serie, fabricante: fabricante, modelo: modelo, tipo_medicao: tipo_medicao,
        R1360: {$loop: r1360, num_lacre: num_lacre, dt_aplicacao: dt_aplicacao date},
        R1370: {$loop: r1370, num_bico: num_bico, cod_item: cod_item, num_tanque: num_tanque}}
      R1390: {
        $loop: r1390, cod_prod: cod_prod,
        R1391: {$loop: r1391, campos: campos}}
      R1400: {$loop: r1400, cod_item_ipm: cod_item_ipm, mun: mun, valor: valor decimal}
      R1500: {
        $loop: r1500, campos: campos,
        R1510: {$loop: r1510, campos: campos}}
      R1600: {$loop: r1600, cod_part: cod_part, tot_credito: tot_credito decimal, tot_debito: tot_debito decimal}
      R1601: {$loop: r1601, cod_part_ip: cod_part_ip, cod_part_it: cod_part_it, tot_vs: tot_vs decimal,
        tot_iss: tot_iss decimal, tot_outros: tot_outros decimal}
      R1700: {
        $loop: r1700, cod_disp: cod_disp, cod_mod: cod_mod, ser: ser, sub: sub, num_doc_ini: num_doc_ini,
        num_doc_fin: num_doc_fin, num_aut: num_aut,
        R1710: {$loop: r1710, num_doc_ini: num_doc_ini, num_doc_fin: num_doc_fin}}
      R1800: {$loop: r1800, campos: campos}
      R1900: {
        $loop: r1900, ind_apur_icms: ind_apur_icms, descr_compl_out_apur: descr_compl_out_apur,
        R1910: {$loop: r1910, dt_ini: dt_ini date, dt_fin: dt_fin date,
          R1920: {$loop: r1920, vl_tot_transf_debitos_oa: vl_tot_transf_debitos_oa decimal,
            vl_tot_aj_debitos_oa: vl_tot_aj_debitos_oa decimal, vl_estornos_cred_oa: vl_estornos_cred_oa decimal,
            vl_tot_transf_creditos_oa: vl_tot_transf_creditos_oa decimal,
            vl_tot_aj_creditos_oa: vl_tot_aj_creditos_oa decimal, vl_estornos_deb_oa: vl_estornos_deb_oa decimal,
            vl_sld_credor_ant_oa: vl_sld_credor_ant_oa decimal, vl_sld_apurado_oa: vl_sld_apurado_oa decimal,
            vl_tot_ded: vl_tot_ded decimal, vl_icms_recolher_oa: vl_icms_recolher_oa decimal,
            vl_sld_credor_transp_oa: vl_sld_credor_transp_oa decimal, deb_esp_oa: deb_esp_oa decimal,
            R1921: {$loop: r1921, cod_aj_apur: cod_aj_apur, descr_compl_aj: descr_compl_aj,
              vl_aj_apur: vl_aj_apur decimal,
              R1922: {$loop: r1922, num_da: num_da, num_proc: num_proc, ind_proc: ind_proc, proc: proc,
                txt_compl: txt_compl},
              R1923: {$loop: r1923, "@campos": campos, cod_part: cod_part, cod_mod: cod_mod, ser: ser, sub: sub,
                num_doc: num_doc, dt_doc: dt_doc date, cod_item: cod_item, vl_aj_item: vl_aj_item decimal,
                chv_doce: chv_doce}},
            R1925: {$loop: r1925, cod_inf_adic: cod_inf_adic, vl_inf_adic: vl_inf_adic decimal,
              descr_compl_aj: descr_compl_aj},
            R1926: {$loop: r1926, cod_or: cod_or, vl_or: vl_or decimal, dt_vcto: dt_vcto date, cod_rec: cod_rec,
              num_proc: num_proc, ind_proc: ind_proc, proc: proc, txt_compl: txt_compl, mes_ref: mes_ref}}}}
      R1960: {$loop: r1960, campos: campos}
      R1970: {
        $loop: r1970, campos: campos,
        R1975: {$loop: r1975, campos: campos}}
      R1980: {$loop: r1980, campos: campos}
      R1990: {$loop: r1990, qtd_lin_1: qtd_lin_1}
    bloco_9:
      R9001: {$loop: r9001, ind_mov: ind_mov}
      R9900: {$loop: r9900, reg_blc: reg_blc, qtd_reg_blc: qtd_reg_blc}
      R9990: {$loop: r9990, qtd_lin_9: qtd_lin_9}
    R9999: {$loop: r9999, qtd_lin: qtd_lin}

tables: {
  r0000: {record: "0000", occurs: 1},
  r0001: {record: "0001"}, r0002: {record: "0002"}, r0005: {record: "0005"}, r0015: {record: "0015"},
  r0100: {record: "0100"}, r0150: {record: "0150"}, r0175: {record: "0175"}, r0190: {record: "0190"},
  r0200: {record: "0200", columns: [cod_item, descr_item, cod_barra, cod_ant_item, unid_inv, tipo_item, cod_ncm,
    ex_ipi, cod_gen, cod_lst, aliq_icms, cest, &campos {name: campos, holds: field-counts}]},
  r0205: {record: "0205"}, r0206: {record: "0206"}, r0210: {record: "0210"},
  r0220: {record: "0220", columns: [unid_conv, fat_conv, cod_barra, *campos]},
  r0221: {record: "0221"}, r0300: {record: "0300"}, r0305: {record: "0305"}, r0400: {record: "0400"},
  r0450: {record: "0450"}, r0460: {record: "0460"}, r0500: {record: "0500"}, r0600: {record: "0600"},
  r0990: {record: "0990"},
  b001: {record: B001}, b020: {record: B020, columns: &unsplit [{name: campos, holds: rest}]},
  b025: {record: B025, columns: *unsplit}, b030: {record: B030, columns: *unsplit},
  b035: {record: B035, columns: *unsplit}, b350: {record: B350, columns: *unsplit},
  b420: {record: B420, columns: *unsplit}, b440: {record: B440, columns: *unsplit},
  b460: {record: B460, columns: *unsplit}, b470: {record: B470, columns: *unsplit},
  b500: {record: B500, columns: *unsplit}, b510: {record: B510, columns: *unsplit}, b990: {record: B990},
  c001: {record: C001},
  c100: {record: C100, columns: [ind_oper, ind_emit, cod_part, cod_mod, cod_sit, ser, num_doc, chv_nfe, dt_doc,
    dt_e_s, vl_doc, ind_pgto, vl_desc, vl_abat_nt, vl_merc, ind_frt, vl_frt, vl_seg, vl_out_da, vl_bc_icms, vl_icms,
    vl_bc_icms_st, vl_icms_st, vl_ipi, vl_pis, vl_cofins, vl_pis_st, vl_cofins_st, *campos]},
  c101: {record: C101}, c105: {record: C105}, c110: {record: C110}, c111: {record: C111}, c112: {record: C112},
  c113: {record: C113, columns: [ind_oper, ind_emit, cod_part, cod_mod, ser, sub, num_doc, dt_doc, chv_doce, *campos]},
  c114: {record: C114}, c115: {record: C115}, c116: {record: C116}, c120: {record: C120}, c130: {record: C130},
  c140: {record: C140}, c141: {record: C141}, c160: {record: C160}, c165: {record: C165},
  c170: {record: C170, columns: [num_item, cod_item, descr_compl, qtd, unid, vl_item, vl_desc, ind_mov, cst_icms,
    cfop, cod_nat, vl_bc_icms, aliq_icms, vl_icms, vl_bc_icms_st, aliq_st, vl_icms_st, ind_apur, cst_ipi, cod_enq,
    vl_bc_ipi, aliq_ipi, vl_ipi, cst_pis, vl_bc_pis, aliq_pis, quant_bc_pis, aliq_pis_quant, vl_pis, cst_cofins,
    vl_bc_cofins, aliq_cofins, quant_bc_cofins, aliq_cofins_quant, vl_cofins, cod_cta, vl_abat_nt, *campos]},
  c171: {record: C171}, c172: {record: C172}, c173: {record: C173}, c174: {record: C174}, c175: {record: C175},
  c176: {record: C176, columns: *unsplit}, c177: {record: C177, columns: *unsplit}, c178: {record: C178},
  c179: {record: C179}, c180: {record: C180, columns: *unsplit}, c181: {record: C181, columns: *unsplit},
  c185: {record: C185, columns: *unsplit}, c186: {record: C186, columns: *unsplit},
  c190: {record: C190, columns: [cst_icms, cfop, aliq_icms, vl_opr, vl_bc_icms, vl_icms, vl_bc_icms_st, vl_icms_st,
    vl_red_bc, vl_ipi, cod_obs, *campos]},
  c191: {record: C191}, c195: {record: C195}, c197: {record: C197}, c300: {record: C300}, c310: {record: C310},
  c320: {record: C320}, c321: {record: C321}, c330: {record: C330, columns: *unsplit},
  c350: {record: C350, columns: [ser, sub_ser, num_doc, dt_doc, cnpj_cpf, vl_merc, vl_doc, vl_desc, vl_pis, vl_cofins,
    cod_cta, *campos]},
  c370: {record: C370}, c380: {record: C380, columns: *unsplit}, c390: {record: C390}, c400: {record: C400},
  c405: {record: C405}, c410: {record: C410}, c420: {record: C420}, c425: {record: C425},
  c430: {record: C430, columns: *unsplit}, c460: {record: C460}, c465: {record: C465, columns: *unsplit},
  c470: {record: C470}, c480: {record: C480, columns: *unsplit}, c490: {record: C490},
  c495: {record: C495, columns: *unsplit},
  c500: {record: C500, columns: [ind_oper, ind_emit, cod_part, cod_mod, cod_sit, ser, sub, cod_cons, num_doc, dt_doc,
    dt_e_s, vl_doc, vl_desc, vl_forn, vl_serv_nt, vl_terc, vl_da, vl_bc_icms, vl_icms, vl_bc_icms_st, vl_icms_st,
    cod_inf, vl_pis, vl_cofins, tp_ligacao, cod_grupo_tensao, chv_doce, fin_doce, chv_doce_ref, ind_dest,
    cod_mun_dest, cod_cta, cod_mod_doc_ref, hash_doc_ref, ser_doc_ref, num_doc_ref, mes_doc_ref, ener_injet,
    outras_ded, *campos]},
  c510: {record: C510}, c590: {record: C590}, c591: {record: C591}, c595: {record: C595}, c597: {record: C597},
  c600: {record: C600, columns: *unsplit}, c601: {record: C601, columns: *unsplit},
  c610: {record: C610, columns: *unsplit}, c690: {record: C690, columns: *unsplit},
  c700: {record: C700, columns: *unsplit}, c790: {record: C790, columns: *unsplit},
  c791: {record: C791, columns: *unsplit}, c800: {record: C800}, c810: {record: C810, columns: *unsplit},
  c815: {record: C815, columns: *unsplit}, c850: {record: C850}, c855: {record: C855}, c857: {record: C857},
  c860: {record: C860}, c870: {record: C870, columns: *unsplit}, c880: {record: C880, columns: *unsplit},
  c890: {record: C890}, c895: {record: C895}, c897: {record: C897}, c990: {record: C990},
  d001: {record: D001},
  d100: {record: D100, columns: [ind_oper, ind_emit, cod_part, cod_mod, cod_sit, ser, sub, num_doc, chv_cte, dt_doc,
    dt_a_p, tp_cte, chv_cte_ref, vl_doc, vl_desc, ind_frt, vl_serv, vl_bc_icms, vl_icms, vl_nt, cod_inf, cod_cta,
    cod_mun_orig, cod_mun_dest, *campos]},
  d101: {record: D101}, d110: {record: D110}, d120: {record: D120}, d130: {record: D130, columns: *unsplit},
  d140: {record: D140, columns: *unsplit}, d150: {record: D150, columns: *unsplit},
  d160: {record: D160, columns: *unsplit}, d161: {record: D161, columns: *unsplit},
  d162: {record: D162, columns: *unsplit}, d170: {record: D170, columns: *unsplit},
  d180: {record: D180, columns: *unsplit}, d190: {record: D190}, d195: {record: D195}, d197: {record: D197},
  d300: {record: D300, columns: *unsplit}, d301: {record: D301, columns: *unsplit},
  d310: {record: D310, columns: *unsplit}, d350: {record: D350, columns: *unsplit},
  d355: {record: D355, columns: *unsplit}, d360: {record: D360, columns: *unsplit},
  d365: {record: D365, columns: *unsplit}, d370: {record: D370, columns: *unsplit},
  d390: {record: D390, columns: *unsplit}, d400: {record: D400, columns: *unsplit},
  d410: {record: D410, columns: *unsplit}, d411: {record: D411, columns: *unsplit},
  d420: {record: D420, columns: *unsplit}, d500: {record: D500}, d510: {record: D510, columns: *unsplit},
  d530: {record: D530, columns: *unsplit}, d590: {record: D590}, d600: {record: D600, columns: *unsplit},
  d610: {record: D610, columns: *unsplit}, d690: {record: D690, columns: *unsplit},
  d695: {record: D695, columns: *unsplit}, d696: {record: D696, columns: *unsplit},
  d697: {record: D697, columns: *unsplit}, d700: {record: D700, columns: *unsplit},
  d730: {record: D730, columns: *unsplit}, d731: {record: D731, columns: *unsplit},
  d735: {record: D735, columns: *unsplit}, d737: {record: D737, columns: *unsplit},
  d750: {record: D750, columns: *unsplit}, d760: {record: D760, columns: *unsplit},
  d761: {record: D761, columns: *unsplit}, d990: {record: D990},
  e001: {record: "E001"}, e100: {record: "E100"}, e110: {record: "E110"}, e111: {record: "E111"},
  e112: {record: "E112"},
  e113: {record: "E113", columns: [cod_part, cod_mod, ser, sub, num_doc, dt_doc, cod_item, vl_aj_item, chv_doce,
    *campos]},
  e115: {record: "E115"}, e116: {record: "E116"}, e200: {record: "E200"}, e210: {record: "E210"},
  e220: {record: "E220"}, e230: {record: "E230"},
  e240: {record: "E240", columns: [cod_part, cod_mod, ser, sub, num_doc, dt_doc, cod_item, vl_aj_item, chv_doce,
    *campos]},
  e250: {record: "E250"}, e300: {record: "E300"}, e310: {record: "E310"}, e311: {record: "E311"},
  e312: {record: "E312"}, e313: {record: "E313", columns: *unsplit}, e316: {record: "E316"}, e500: {record: "E500"},
  e510: {record: "E510"}, e520: {record: "E520"}, e530: {record: "E530"}, e531: {record: "E531", columns: *unsplit},
  e990: {record: "E990"},
  g001: {record: G001}, g110: {record: G110}, g125: {record: G125}, g126: {record: G126},
  g130: {record: G130, columns: [ind_emit, cod_part, cod_mod, serie, num_doc, chv_nfe_cte, dt_doc, num_da, *campos]},
  g140: {record: G140, columns: [num_item, cod_item, qtde, unid, vl_icms_op_aplicado, vl_icms_st_aplicado,
    vl_icms_frt_aplicado, vl_icms_dif_aplicado, *campos]},
  g990: {record: G990},
  h001: {record: H001}, h005: {record: H005},
  h010: {record: H010, columns: [cod_item, unid, qtd, vl_unit, vl_item, ind_prop, cod_part, txt_compl, cod_cta,
    vl_item_ir, *campos]},
  h020: {record: H020}, h030: {record: H030, columns: *unsplit}, h990: {record: H990},
  k001: {record: K001}, k010: {record: K010}, k100: {record: K100}, k200: {record: K200},
  k210: {record: K210, columns: *unsplit}, k215: {record: K215, columns: *unsplit},
  k220: {record: K220, columns: [dt_mov, cod_item_ori, cod_item_dest, qtd_ori, qtd_dest, *campos]},
  k230: {record: K230}, k235: {record: K235}, k250: {record: K250}, k255: {record: K255},
  k260: {record: K260, columns: *unsplit}, k265: {record: K265, columns: *unsplit},
  k270: {record: K270, columns: *unsplit}, k275: {record: K275, columns: *unsplit},
  k280: {record: K280, columns: *unsplit}, k290: {record: K290, columns: *unsplit},
  k291: {record: K291, columns: *unsplit}, k292: {record: K292, columns: *unsplit},
  k300: {record: K300, columns: *unsplit}, k301: {record: K301, columns: *unsplit},
  k302: {record: K302, columns: *unsplit}, k990: {record: K990},
  r1001: {record: "1001"},
  r1010: {record: "1010", columns: [ind_exp, ind_ccrf, ind_comb, ind_usina, ind_va, ind_ee, ind_cart, ind_form,
    ind_aer, ind_giaf1, ind_giaf3, ind_giaf4, ind_rest_ressarc_compl_icms, *campos]},
  r1100: {record: "1100"}, r1105: {record: "1105"}, r1110: {record: "1110"}, r1200: {record: "1200"},
  r1210: {record: "1210", columns: [tipo_util, nr_doc, vl_cred_util, chv_doce, *campos]},
  r1250: {record: "1250", columns: *unsplit}, r1255: {record: "1255", columns: *unsplit}, r1300: {record: "1300"},
  r1310: {record: "1310", columns: [num_tanque, estq_abert, vol_entr, vol_disp, vol_saidas, estq_escr, val_aj_perda,
    val_aj_ganho, fech_fisico, cap_tanque, *campos]},
  r1320: {record: "1320"}, r1350: {record: "1350"}, r1360: {record: "1360"}, r1370: {record: "1370"},
  r1390: {record: "1390"}, r1391: {record: "1391", columns: *unsplit}, r1400: {record: "1400"},
  r1500: {record: "1500", columns: *unsplit}, r1510: {record: "1510", columns: *unsplit}, r1600: {record: "1600"},
  r1601: {record: "1601"}, r1700: {record: "1700"}, r1710: {record: "1710"},
  r1800: {record: "1800", columns: *unsplit}, r1900: {record: "1900"}, r1910: {record: "1910"},
  r1920: {record: "1920"}, r1921: {record: "1921"}, r1922: {record: "1922"},
  r1923: {record: "1923", columns: [cod_part, cod_mod, ser, sub, num_doc, dt_doc, cod_item, vl_aj_item, chv_doce,
    *campos]},
  r1925: {record: "1925"}, r1926: {record: "1926"}, r1960: {record: "1960", columns: *unsplit},
  r1970: {record: "1970", columns: *unsplit}, r1975: {record: "1975", columns: *unsplit},
  r1980: {record: "1980", columns: *unsplit}, r1990: {record: "1990"},
  r9001: {record: "9001"}, r9900: {record: "9900"}, r9990: {record: "9990"},
  r9999: {record: "9999", occurs: 1, last: true}}
