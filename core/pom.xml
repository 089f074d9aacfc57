<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.phin</groupId>
    <artifactId>phin-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>phin-core</artifactId>
  <name>Phin core</name>
  <description>The SSA form, its analyses and the passes</description>

  <properties>
    <module.name>dev.phin.core</module.name>
  </properties>

  <profiles>
    <profile>
      <id>full</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
          </plugin>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
          </plugin>
        </plugins>
      </build>
    </profile>

    <profile>
      <!-- mvn -Pfuzz -pl core test fuzzes the IR parser and verifier, starting from the pass tests. -->
      <id>fuzz</id>
      <properties>
        <fuzz.seconds>60</fuzz.seconds>
      </properties>
      <dependencies>
        <dependency>
          <groupId>com.code-intelligence</groupId>
          <artifactId>jazzer</artifactId>
          <version>0.30.0</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>test</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/java</executable>
                  <classpathScope>test</classpathScope>
                  <workingDirectory>${project.build.directory}/fuzz</workingDirectory>
                  <arguments>
                    <argument>-cp</argument>
                    <classpath/>
                    <argument>com.code_intelligence.jazzer.Jazzer</argument>
                    <argument>--target_class=dev.phin.ir.text.IrFuzzer</argument>
                    <argument>--instrumentation_includes=dev.phin.**</argument>
                    <argument>-max_total_time=${fuzz.seconds}</argument>
                    <argument>-max_len=4096</argument>
                    <argument>.</argument>
                    <argument>${project.basedir}/src/test/resources/passes</argument>
                  </arguments>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
