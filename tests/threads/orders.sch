<schema xmlns="http://purl.oclc.org/dsdl/schematron" queryBinding="xslt2">
  <pattern>
    <rule context="order">
      <assert id="id" test="matches(@id, '^\d+$') and document(concat('orders', '.xsd'))">An id is a number.</assert>
      <report id="seven" role="warning" test="ends-with(@id, '7')">This id ends in 7.</report>
    </rule>
  </pattern>
</schema>
