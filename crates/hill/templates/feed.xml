<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>urn:hilltop:{{ app.id }}</id>
<title>{{ hilltop_engine::text::printable(app.title()) }}</title>
<updated>{{ self::rfc3339(updated) }}</updated>
<author><name>Hilltop</name></author>
<link href="/"/>
<link rel="self" href="/feed.atom"/>
{%- for event in events %}
<entry>
  <id>urn:hilltop:{{ app.id }}:{{ event.id }}</id>
  <title>{{ event.text }}</title>
  <updated>{{ self::rfc3339(event.at) }}</updated>
  <category term="{{ event.kind }}"/>
  <link href="{% if let Some(name) = event.entry %}{{ crate::routes::entry_address(name) }}{% else %}/{% endif %}"/>
</entry>
{%- endfor %}
</feed>
