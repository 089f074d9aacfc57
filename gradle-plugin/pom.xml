<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.phin</groupId>
    <artifactId>phin-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <!-- Gradle builds the plugin, since its API is not on Maven Central. Maven checks the format of the sources. -->
  <artifactId>phin-gradle-build</artifactId>
  <packaging>pom</packaging>
  <name>Phin Gradle plugin</name>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <profiles>
    <profile>
      <!-- mvn install -Pgradle installs the plugin too. It needs gradle on the PATH. -->
      <id>gradle</id>
      <dependencies>
        <dependency>
          <!-- So that it is installed first. -->
          <groupId>dev.phin</groupId>
          <artifactId>phin-cli</artifactId>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>install</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>gradle</executable>
                  <arguments>
                    <argument>--no-daemon</argument>
                    <argument>--quiet</argument>
                    <argument>-Prepository=${settings.localRepository}</argument>
                    <argument>-Dmaven.repo.local=${settings.localRepository}</argument>
                    <argument>publishToMavenLocal</argument>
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
