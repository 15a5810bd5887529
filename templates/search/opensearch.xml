{% load static %}<?xml version="1.0" encoding="utf-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>Kith</ShortName>
  <Description>Search the web, and see what your colleagues found.</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Image type="image/svg+xml">{{ base_url }}{% static "icon.svg" %}</Image>
  <Url type="text/html" method="get" template="{{ base_url }}/search?q={searchTerms}"/>
  <Url type="application/x-suggestions+json" method="get" template="{{ base_url }}/suggest?q={searchTerms}"/>
</OpenSearchDescription>
