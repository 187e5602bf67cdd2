<?xml version="1.0" encoding="UTF-8"?>
<property-set xmlns="http://mcc.lip6.fr/">
  <property>
    <id>exclusive</id>
    <formula>
      <all-paths><globally>
        <integer-le><tokens-count><place>busy1</place><place>busy2</place></tokens-count><integer-constant>1</integer-constant></integer-le>
      </globally></all-paths>
    </formula>
  </property>
  <property>
    <id>never-busy</id>
    <formula>
      <all-paths><globally>
        <integer-le><tokens-count><place>busy1</place></tokens-count><integer-constant>0</integer-constant></integer-le>
      </globally></all-paths>
    </formula>
  </property>
</property-set>
