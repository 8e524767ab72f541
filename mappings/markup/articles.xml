<articles xmlns:shelf="urn:example:shelf">
  <article>
    <title>Boiling H<sub>2</sub>O at height</title>
    <year>2026</year>
    <shelf:mark row="4">QD 169</shelf:mark>
  </article>
</articles>
