<?xml version="1.0" encoding="UTF-8"?>
<property-set xmlns="http://mcc.lip6.fr/">
  <property>
    <id>one-part-in-the-machine</id>
    <description>The machine never has two parts.</description>
    <formula>
      <all-paths>
        <globally>
          <integer-le>
            <tokens-count>
              <place>cutting</place>
              <place>cut</place>
            </tokens-count>
            <integer-constant>1</integer-constant>
          </integer-le>
        </globally>
      </all-paths>
    </formula>
  </property>
  <property>
    <id>a-batch-can-be-finished</id>
    <description>All three parts can be finished.</description>
    <formula>
      <exists-path>
        <finally>
          <integer-le>
            <integer-constant>3</integer-constant>
            <tokens-count><place>finished</place></tokens-count>
          </integer-le>
        </finally>
      </exists-path>
    </formula>
  </property>
  <property>
    <id>one-part-in-the-cell</id>
    <description>The robot and the machine never both have a part.</description>
    <formula>
      <all-paths>
        <globally>
          <integer-le>
            <tokens-count>
              <place>held</place>
              <place>cutting</place>
              <place>cut</place>
              <place>carried</place>
            </tokens-count>
            <integer-constant>1</integer-constant>
          </integer-le>
        </globally>
      </all-paths>
    </formula>
  </property>
</property-set>
