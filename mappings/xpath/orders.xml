<orders>
  <header><shop>Harbour Street</shop></header>
  <order id="A1">
    <line><sku>TEA</sku><qty>2</qty></line>
    <line><sku>RYE</sku><qty>5</qty></line>
  </order>
  <order id="A2">
    <line><sku>SALT</sku><qty>1</qty></line>
  </order>
</orders>
