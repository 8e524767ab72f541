<statement>
  <entry side="credit"><day>2027-01-04</day><amount>120.50</amount><purpose>INV-2041, thank you</purpose></entry>
  <entry side="debit"><day>2027-01-05</day><amount>950</amount><purpose>Rent for January</purpose></entry>
  <entry side="debit"><day>2027-01-05</day><amount>12.90</amount><purpose>Stamps</purpose></entry>
  <entry side="credit"><day>2027-01-07</day><amount>75</amount></entry>
  <entry side="credit"><day>2027-01-08</day><amount>310</amount><purpose>your inv 2044</purpose></entry>
</statement>
