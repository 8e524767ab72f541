<catalogue>
  <product code="TEE">
    <price>19.90</price>
    <sizes><size>M</size><size extra="2">XL</size></sizes>
    <colours><colour>white</colour><colour>green</colour></colours>
  </product>
  <product code="CAP">
    <price>12</price>
    <sizes><size>M</size></sizes>
    <colours><colour>black</colour></colours>
  </product>
</catalogue>
