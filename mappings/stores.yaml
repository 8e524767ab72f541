# One flat, unsorted table grouped on two levels, with a count and sums that stand ahead of their rows.
#   xmlmap build mappings/stores/stores.csv -m mappings/stores.yaml -o out/stores.xml
tree:
  chain:
    "@stores": {$count: stores}
    country:
      $group: true
      "@code": country
      staff: {$sum: stores.staff}
      town:
        $group: true
        "@name": town
        store: {$loop: stores, "@staff": staff integer, $column: store}
