# NEM12 interval readings of Australian electricity meters, to XML and back: fields that repeat within a line.
#   xmlmap build mappings/nem12/readings.csv -m mappings/nem12.yaml -o out/readings.xml
#   xmlmap flatten out/readings.xml -m mappings/nem12.yaml -o out/readings.nem12
#
# Retailers' downloads often lack the header, or have lines cut short or filled up with commas; `@fields` notes such a
# line so that it comes back as it was. Readings and time stamps stay text, since their spelling varies.
text: {delimiter: ",", newline: "\r\n", ragged: true, date-format: yyyyMMdd}

tree:
  MeterData:
    Header:
      $loop: header
      $position: position
      "@fields": fields
      Version: version
      Created: created
      From: from_participant
      To: to_participant
    Stream:
      $loop: stream
      $position: position
      "@fields": fields
      Nmi: nmi
      Configuration: configuration
      Register: register_id
      Suffix: suffix
      DataStream: data_stream
      MeterSerialNumber: meter_serial_number
      Unit: unit
      IntervalMinutes: interval_minutes
      NextScheduledRead: next_scheduled_read
      Day:
        $loop: day
        "@fields": fields
        Date: date date
        Readings/Value: {$loop: reading, $column: value}
        QualityMethod: quality_method
        ReasonCode: reason_code
        ReasonDescription: reason_description
        Updated: updated
        MsatsLoaded: msats_loaded
        Event:
          $loop: event
          "@fields": fields
          StartInterval: start_interval
          EndInterval: end_interval
          QualityMethod: quality_method
          ReasonCode: reason_code
          ReasonDescription: reason_description
        B2b:
          $loop: b2b
          "@fields": fields
          TransactionCode: transaction_code
          ServiceOrder: service_order
          ReadAt: read_at
          IndexRead: index_read
    End: {$loop: end, $position: position, "@fields": fields}

tables:
  header:
    record: "100"
    columns: [version, created, from_participant, to_participant, &fields {name: fields, holds: field-counts}]
  stream:
    record: "200"
    columns: [nmi, configuration, register_id, suffix, data_stream, meter_serial_number, unit, interval_minutes,
              next_scheduled_read, *fields]
  day:
    record: "300"
    columns: [date, quality_method, reason_code, reason_description, updated, msats_loaded, *fields]
  reading: {repeat: {after: date, until: [A, E, F, N, S, V]}, occurs: 1..1440}
  event:
    record: "400"
    columns: [start_interval, end_interval, quality_method, reason_code, reason_description, *fields]
  b2b: {record: "500", columns: [transaction_code, service_order, read_at, index_read, *fields]}
  end: {record: "900", occurs: 1.., columns: [*fields]}
