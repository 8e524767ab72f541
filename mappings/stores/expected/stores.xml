<?xml version="1.0" encoding="UTF-8"?>
<chain stores="5">
  <country code="NO">
    <staff>16</staff>
    <town name="Bergen">
      <store staff="12">Quayside</store>
      <store>Hill Road</store>
    </town>
    <town name="Tromsø">
      <store staff="4">Polar Corner</store>
    </town>
  </country>
  <country code="PT">
    <staff>16</staff>
    <town name="Porto">
      <store staff="7">Ribeira</store>
      <store staff="9">Salt &amp; Rye</store>
    </town>
  </country>
</chain>
