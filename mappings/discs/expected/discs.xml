<?xml version="1.0" encoding="UTF-8"?>
<Discs>
  <Disc>
    <Name>HARBOUR LIGHTS</Name>
    <Author>The Tin Lanterns</Author>
    <Date>1998-03-14</Date>
    <Songs>
      <Song>Low Water</Song>
      <Song>Rope &amp; Tar</Song>
      <Song>The Pilot's Boat</Song>
    </Songs>
    <Libraries>
      <Library>Quayside Library</Library>
      <Library>Music School Archive</Library>
    </Libraries>
  </Disc>
  <Disc>
    <Name>WINTER ORCHARD</Name>
    <Author>Ensemble Björk &amp; Al</Author>
    <Date>2011-11-02</Date>
    <Songs>
      <Song>First Frost</Song>
      <Song>Windfall</Song>
    </Songs>
  </Disc>
  <Disc>
    <Name>SIGNAL BOX</Name>
    <Author>Night Freight</Author>
    <Date>2020-06-30</Date>
    <Songs>
      <Song>Points Failure</Song>
    </Songs>
    <Libraries>
      <Library>Quayside Library</Library>
    </Libraries>
  </Disc>
</Discs>
