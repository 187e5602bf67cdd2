<?xml version="1.0" encoding="UTF-8"?>
<property-set xmlns="http://mcc.lip6.fr/">
  <property>
    <id>every-speech-ends</id>
    <description>Nobody speaks for ever.</description>
    <formula>
      <all-paths>
        <globally>
          <finally>
            <negation>
              <is-fireable><transition>end</transition></is-fireable>
            </negation>
          </finally>
        </globally>
      </all-paths>
    </formula>
  </property>
  <property>
    <id>someone-speaks-again</id>
    <description>There is always another speech.</description>
    <formula>
      <all-paths>
        <globally>
          <finally>
            <is-fireable><transition>end</transition></is-fireable>
          </finally>
        </globally>
      </all-paths>
    </formula>
  </property>
</property-set>
