<rates>
  <day date="2027-01-04"><rate currency="NOK">11.50</rate><rate currency="CHF">0.95</rate></day>
  <day date="2027-01-05"><rate currency="NOK">11.75</rate></day>
</rates>
