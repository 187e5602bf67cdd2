<?xml version="1.0" encoding="UTF-8"?>
<property-set xmlns="http://mcc.lip6.fr/">
  <property>
    <id>silence-can-return</id>
    <description>All three can always get back to listening.</description>
    <formula>
      <all-paths>
        <globally>
          <exists-path>
            <finally>
              <integer-le>
                <integer-constant>3</integer-constant>
                <tokens-count><place>listening</place></tokens-count>
              </integer-le>
            </finally>
          </exists-path>
        </globally>
      </all-paths>
    </formula>
  </property>
  <property>
    <id>someone-must-speak</id>
    <description>On every run, someone speaks.</description>
    <formula>
      <all-paths>
        <finally>
          <integer-le>
            <integer-constant>1</integer-constant>
            <tokens-count><place>speaking</place></tokens-count>
          </integer-le>
        </finally>
      </all-paths>
    </formula>
  </property>
</property-set>
