<sales>
  <sale day="2027-01-04" sku="T1" qty="2"/>
  <sale day="2027-01-04" sku="K7" qty="1"/>
  <sale day="2027-01-05" sku="K7" qty="3"/>
  <sale day="2027-01-05" sku="Z9" qty="1"/>
</sales>
