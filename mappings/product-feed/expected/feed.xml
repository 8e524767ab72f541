<?xml version="1.0" encoding="UTF-8"?>
<rss xmlns:g="http://base.google.com/ns/1.0" version="2.0">
  <channel>
    <title>Tin Works</title>
    <link>https://shop.example</link>
    <item>
      <g:id>0417</g:id>
      <title>Tin, 2 l</title>
      <link>https://shop.example/p/0417</link>
      <g:price>4.90 EUR</g:price>
      <g:availability>in_stock</g:availability>
      <g:image_link>https://shop.example/0417.jpg</g:image_link>
      <g:additional_image_link>https://shop.example/0417-side.jpg</g:additional_image_link>
      <g:product_type>Tins</g:product_type>
      <g:product_type>Kitchen</g:product_type>
    </item>
    <item>
      <g:id>0533</g:id>
      <title>Lid &amp; seal</title>
      <link>https://shop.example/p/0533</link>
      <g:price>0.80 EUR</g:price>
      <g:availability>out_of_stock</g:availability>
      <g:image_link>https://shop.example/0533.jpg</g:image_link>
      <g:product_type>Lids</g:product_type>
    </item>
  </channel>
</rss>
