<?xml version="1.0" encoding="UTF-8"?>
<articles>
  <article>
    <title>Boiling H<sub>2</sub>O at height</title>
    <year>2026</year>
    <shelf:mark xmlns:shelf="urn:example:shelf" row="4">QD 169</shelf:mark>
  </article>
</articles>
