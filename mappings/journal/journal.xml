<?xml version='1.0'?>
<!-- Checked against the bank statement up to 4 January. -->
<journal entries='2'>
    <account name='Rent'>
        <balance>-800.00</balance>
        <entry id='1' day='2027-01-02'>-800</entry>
    </account>
    <account name='Sales'>
        <balance>120.50</balance>
        <entry id='2' day='2027-01-04'>120.50</entry>
        <remark>Ask about the late invoice.</remark>
    </account>
</journal>
