# A day's rows appended to a journal that people also edit: each joins its account or starts one, the totals follow, and
# all else stays as it was.
#   mkdir -p out && cp mappings/journal/journal.xml out/journal.xml
#   xmlmap build mappings/journal/today.csv -m mappings/journal.yaml --append -o out/journal.xml
tree:
  journal:
    "@entries": {$count: entries}
    account:
      $group: true
      "@name": account
      balance: {$sum: entries.amount}
      entry: {$loop: entries, $key: id, "@id": id, "@day": day date, $column: amount decimal(2)}
