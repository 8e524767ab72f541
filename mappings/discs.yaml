# A disc catalogue from a file with three record types: each disc's line is followed by those of its songs and of the
# libraries that hold it.
#   xmlmap build mappings/discs/catalogue.txt -m mappings/discs.yaml -o out/discs.xml
#   xmlmap flatten out/discs.xml -m mappings/discs.yaml -o out/catalogue.txt
tree:
  Discs/Disc:
    $loop: discs
    $key: name
    Name: name
    Author: author
    Date: released date
    Songs/Song: {$loop: songs, $column: title}
    Libraries/Library: {$loop: libraries, $column: library}
text: {delimiter: ";"}
tables:
  discs: {record: "01", columns: [name, author, {name: released, format: dd/MM/yyyy}]}
  songs: {record: "02"}
  libraries: {record: "03"}
