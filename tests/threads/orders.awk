# Prints a document with `orders` orders, numbered from `first`. With `bad_every`, some quantities are no numbers.
BEGIN {
  print "<orders>"
  for (id = first + 0; id < first + orders; id++) {
    printf "  <order id='%d'>\n    <day>2027-01-%02d</day>\n    <note>Salt &amp; Rye %d</note>\n", id, id % 28 + 1, id
    for (line = 0; line <= id % 4; line++) {
      quantity = bad_every && id % bad_every == bad_every - 1 ? "many" : line + 1
      printf "    <line sku='s%d'><qty>%s</qty><price>%d.50</price></line>\n", id + line, quantity, id % 90
    }
    print "  </order>"
  }
  print "</orders>"
}
