<?xml version="1.0" encoding="UTF-8"?>
<invoices>
  <invoice number="2041">
    <totals>
      <lines>2</lines>
      <net>18.03</net>
      <tax>1.86</tax>
      <prepaid>10.00</prepaid>
      <payable>9.89</payable>
    </totals>
    <line>
      <item>Green tea</item>
      <net>13.05</net>
      <tax>0.91</tax>
    </line>
    <line>
      <item>Cup</item>
      <net>4.98</net>
      <tax>0.95</tax>
    </line>
  </invoice>
  <invoice number="2042">
    <totals>
      <lines>1</lines>
      <net>42.50</net>
      <tax>8.08</tax>
      <payable>50.58</payable>
    </totals>
    <line>
      <item>Kettle</item>
      <net>42.50</net>
      <tax>8.08</tax>
    </line>
  </invoice>
</invoices>
