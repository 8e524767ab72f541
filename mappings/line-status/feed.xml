<?xml version="1.0" encoding="UTF-8"?>
<Network Updated="2027-01-04T07:30:00Z">
  <LineStatus>
    <Line ID="1" Name="Harbour"/>
    <Status>Good service</Status>
  </LineStatus>
  <LineStatus>
    <Disruptions>
      <Disruption>
        <From Name="Mill Lane"/>
        <To Name="Old Quarry"/>
        <Reason>Signal fault, buses run instead</Reason>
      </Disruption>
      <Disruption>
        <From Name="Market"/>
        <To Name="University"/>
      </Disruption>
    </Disruptions>
    <Line ID="2" Name="Hill &amp; Dale"/>
    <Status>Part closed</Status>
  </LineStatus>
</Network>
