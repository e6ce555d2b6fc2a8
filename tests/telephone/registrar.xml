<?xml version="1.0" encoding="ISO-8859-1" ?>
<!-- For sipp: a PBX that registers extension 200 if its digest is right. -->
<scenario name="registrar">
  <recv request="REGISTER"/>
  <send><![CDATA[
    SIP/2.0 401 Unauthorized
    [last_Via:]
    [last_From:]
    [last_To:];tag=1
    [last_Call-ID:]
    [last_CSeq:]
    WWW-Authenticate: Digest realm="pbx", nonce="5f2a9c", algorithm=MD5
    Content-Length: 0
  ]]></send>
  <recv request="REGISTER">
    <action>
      <verifyauth assign_to="right" username="200" password="open sesame"/>
    </action>
  </recv>
  <nop test="right" next="accept"/>
  <send next="end"><![CDATA[
    SIP/2.0 403 Forbidden
    [last_Via:]
    [last_From:]
    [last_To:];tag=1
    [last_Call-ID:]
    [last_CSeq:]
    Content-Length: 0
  ]]></send>
  <label id="accept"/>
  <send><![CDATA[
    SIP/2.0 200 OK
    [last_Via:]
    [last_From:]
    [last_To:];tag=1
    [last_Call-ID:]
    [last_CSeq:]
    [last_Contact:]
    Expires: 120
    Content-Length: 0
  ]]></send>
  <label id="end"/>
</scenario>
