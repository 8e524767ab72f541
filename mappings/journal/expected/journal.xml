<?xml version='1.0'?>
<!-- Checked against the bank statement up to 4 January. -->
<journal entries="4">
    <account name='Rent'>
        <balance>-800.00</balance>
        <entry id='1' day='2027-01-02'>-800</entry>
    </account>
    <account name='Sales'>
        <balance>184.50</balance>
        <entry id='2' day='2027-01-04'>120.50</entry>
        <entry id="3" day="2027-01-05">64.00</entry>
        <remark>Ask about the late invoice.</remark>
    </account>
    <account name="Postage">
        <balance>-3.20</balance>
        <entry id="4" day="2027-01-05">-3.20</entry>
    </account>
</journal>
