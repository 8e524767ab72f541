# Markup kept in columns, and written back: mixed content, and whatever elements the mapping does not know.
#   xmlmap flatten mappings/markup/articles.xml -m mappings/markup.yaml -o out/articles.csv
#   xmlmap build out/articles.csv -m mappings/markup.yaml -o out/articles.xml
tree:
  articles/article:
    $loop: articles
    title: title inner-xml
    year: year integer
    $any: extensions
