<include file="a.xml"/>
==> a.xml
<include file="parts/b.xml"/>
==> parts/b.xml
<!-- error «../a.xml»: include cycle: a.xml -> parts/b.xml -> a.xml -->
<include file="../a.xml"/>
<!-- error «b.xml»: include cycle: parts/b.xml -> parts/b.xml -->
<include file="b.xml"/>
