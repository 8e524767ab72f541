# A product feed in RSS from a shop's export, which has numbered columns of images, and a list of categories in one cell.
#   xmlmap build mappings/product-feed/products.csv -m mappings/product-feed.yaml -o out/feed.xml
namespaces: {g: "http://base.google.com/ns/1.0"}
params: {shop: Tin Works, address: "https://shop.example"}
text: {delimiter: ";", decimal: ","}

tree:
  rss:
    "@version": {$value: "2.0"}
    channel:
      title: {$ref: shop}
      link: {$ref: address}
      item:
        $loop: products
        g:id: sku
        title: title
        link: {$compute: "address || '/p/' || sku"}
        g:price: {$compute: "price || ' EUR'"}
        g:availability: {$compute: "if(stock > 0, 'in_stock', 'out_of_stock')"}
        g:image_link: image
        g:additional_image_link: {$loop: images, $column: url}
        g:product_type: {$loop: categories, $column: category}

tables:
  products:
    columns:
      - {name: Artikelnummer, from: sku}
      - {name: Bezeichnung, from: title}
      - {name: Preis, from: price, type: decimal(2)}
      - {name: Bestand, from: stock, type: integer}
      - {name: Titelbild, from: image}
  images: {repeat: {headings: {url: "Bild {n}"}, times: 3}}
  categories: {repeat: {in: Kategorien, separator: ","}}
