<?xml version="1.0" encoding="UTF-8"?>
<property-set xmlns="http://mcc.lip6.fr/">
  <property>
    <id>parts-under-way</id>
    <description>The most parts between the two piles.</description>
    <formula>
      <place-bound>
        <place>held</place>
        <place>cutting</place>
        <place>cut</place>
        <place>carried</place>
      </place-bound>
    </formula>
  </property>
  <property>
    <id>finished-parts</id>
    <description>The most finished parts.</description>
    <formula>
      <place-bound><place>finished</place></place-bound>
    </formula>
  </property>
</property-set>
