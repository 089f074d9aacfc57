<project>
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>example</groupId>
    <artifactId>parent</artifactId>
    <version>1</version>
    <relativePath>../../../parent</relativePath>
  </parent>
  <artifactId>steps</artifactId>
  <packaging>pom</packaging>
  <properties>
    <!-- A step that edits the source names the text to replace. -->
    <from>no such text</from>
  </properties>
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.2.0</version>
        <executions>
          <execution>
            <id>edit-source</id>
            <phase>initialize</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <copy todir="src/main/java">
                  <fileset dir="@project.basedir@/src/it/parent/java"/>
                </copy>
                <replace file="src/main/java/example/Main.java" token="${from}" value="59"/>
              </target>
            </configuration>
          </execution>
          <execution>
            <id>keep-result</id>
            <phase>verify</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <copy file="target/app.jar" tofile="results/${step}.jar" overwrite="true"/>
                <copy file="target/maven-archiver/pom.properties" tofile="results/${step}.properties" quiet="true"
                    failonerror="false"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
