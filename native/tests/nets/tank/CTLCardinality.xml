<?xml version="1.0" encoding="UTF-8"?>
<property-set xmlns="http://mcc.lip6.fr/">
  <property>
    <id>can-fill</id>
    <formula>
      <exists-path><finally>
        <integer-le><integer-constant>3</integer-constant><tokens-count><place>level</place></tokens-count></integer-le>
      </finally></exists-path>
    </formula>
  </property>
  <property>
    <id>can-always-empty</id>
    <formula>
      <all-paths><globally><exists-path><finally>
        <integer-le><tokens-count><place>level</place></tokens-count><integer-constant>0</integer-constant></integer-le>
      </finally></exists-path></globally></all-paths>
    </formula>
  </property>
</property-set>
