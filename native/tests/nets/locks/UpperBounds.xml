<?xml version="1.0" encoding="UTF-8"?>
<property-set xmlns="http://mcc.lip6.fr/">
  <property>
    <id>waiting</id>
    <formula>
      <place-bound><place>half1</place><place>half2</place></place-bound>
    </formula>
  </property>
</property-set>
