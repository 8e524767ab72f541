<?xml version="1.0" encoding="UTF-8"?>
<ArrayOfLineStatus xmlns="urn:example:transit">
  <LineStatus ID="10">
    <BranchDisruptions>
      <BranchDisruption>
        <StationFrom ID="12" Name="Quay Street"/>
        <StationTo ID="15" Name="Old Mill"/>
      </BranchDisruption>
      <BranchDisruption>
        <StationFrom ID="17" Name="Ferry Gate"/>
        <StationTo ID="21" Name="North Pier"/>
      </BranchDisruption>
    </BranchDisruptions>
    <Line ID="1" Name="Harbour"/>
    <Status Code="MD" Description="Minor delays"/>
  </LineStatus>
  <LineStatus ID="11">
    <BranchDisruptions/>
    <Line ID="2" Name="Ridge"/>
    <Status Code="GS" Description="Good service"/>
  </LineStatus>
  <LineStatus ID="12">
    <BranchDisruptions>
      <BranchDisruption>
        <StationFrom ID="31" Name="Pear Lane"/>
        <StationTo ID="36" Name="Cider Works"/>
      </BranchDisruption>
    </BranchDisruptions>
    <Line ID="3" Name="Orchard"/>
    <Status Code="PC" Description="Part closure"/>
  </LineStatus>
  <LineStatus ID="13">
    <BranchDisruptions/>
    <Line ID="4" Name="Meadow"/>
    <Status Code="GS" Description="Good service"/>
  </LineStatus>
  <LineStatus ID="14">
    <BranchDisruptions>
      <BranchDisruption>
        <StationFrom ID="52" Name="Anvil Road"/>
        <StationTo ID="58" Name="Slag Hill"/>
      </BranchDisruption>
    </BranchDisruptions>
    <Line ID="5" Name="Foundry"/>
    <Status Code="SD" Description="Severe delays"/>
  </LineStatus>
</ArrayOfLineStatus>
