# A transport status feed: a table of lines, and a linked table of their disruptions.
#   xmlmap flatten mappings/line-status/feed.xml -m mappings/line-status.yaml -o out/
tree:
  Network:
    "@Updated": updated datetime
    LineStatus:
      $loop: lines
      $key: line_id
      Line/@ID: line_id integer
      Line/@Name: line
      Status: status
      Disruptions/Disruption:
        $loop: disruptions
        From/@Name: origin
        To/@Name: destination
        Reason: reason
