<orders>
  <order id="1001" discount="7.5">
    <placed>2027-01-15</placed>
    <customer>  Salt &amp;
      Rye </customer>
    <line><sku>tea-green</sku><qty>12</qty><price>4.35</price></line>
    <line><sku>cup-small</sku><qty>3</qty><price>0.1</price></line>
  </order>
  <order id="1002">
    <placed>2027-02-03</placed>
    <customer>Oak Yard</customer>
    <line><sku>Tea-black</sku><qty>1</qty><price>3.90</price></line>
  </order>
</orders>
