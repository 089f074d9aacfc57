<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.phin</groupId>
    <artifactId>phin-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>phin-maven-plugin</artifactId>
  <packaging>maven-plugin</packaging>
  <name>Phin Maven plugin</name>
  <description>Makes a project's bytecode smaller, and splits the methods that HotSpot will not compile</description>

  <prerequisites>
    <maven>3.10.0</maven>
  </prerequisites>

  <properties>
    <module.name>dev.phin.maven</module.name>
    <maven.api.version>3.10.3</maven.api.version>
    <plugin.tools.version>3.16.0</plugin.tools.version>
    <invoker.skip>${skipTests}</invoker.skip>
    <invoker.selection>light/*/pom.xml</invoker.selection>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.phin</groupId>
      <artifactId>phin-asm-bridge</artifactId>
    </dependency>
    <dependency>
      <groupId>commons-codec</groupId>
      <artifactId>commons-codec</artifactId>
      <version>1.23.0</version>
    </dependency>
    <dependency>
      <groupId>org.jacoco</groupId>
      <artifactId>org.jacoco.core</artifactId>
      <version>0.8.16</version>
    </dependency>
    <dependency>
      <groupId>org.apache.maven</groupId>
      <artifactId>maven-core</artifactId>
      <version>${maven.api.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.maven.plugin-tools</groupId>
      <artifactId>maven-plugin-annotations</artifactId>
      <version>${plugin.tools.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-plugin-plugin</artifactId>
        <version>${plugin.tools.version}</version>
        <configuration>
          <goalPrefix>phin</goalPrefix>
          <requiredJavaVersion>25</requiredJavaVersion>
          <helpPackageName>dev.phin.maven</helpPackageName>
        </configuration>
        <executions>
          <execution>
            <id>help</id>
            <goals>
              <goal>helpmojo</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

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
          <plugin>
            <artifactId>maven-invoker-plugin</artifactId>
            <version>3.10.1</version>
            <configuration>
              <cloneProjectsTo>${project.build.directory}/it</cloneProjectsTo>
              <localRepositoryPath>${project.build.directory}/it-repository</localRepositoryPath>
              <settingsFile>src/it/settings.xml</settingsFile>
              <pomIncludes>
                <pomInclude>${invoker.selection}</pomInclude>
              </pomIncludes>
              <goals>
                <goal>verify</goal>
              </goals>
              <environmentVariables>
                <PHIN_CACHE>${project.build.directory}/it-cache</PHIN_CACHE>
              </environmentVariables>
              <mavenOpts>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</mavenOpts>
              <parallelThreads>2</parallelThreads>
              <addTestClassPath>true</addTestClassPath>
              <preBuildHookScript>setup</preBuildHookScript>
              <postBuildHookScript>verify</postBuildHookScript>
              <streamLogsOnFailures>true</streamLogsOnFailures>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>install</goal>
                  <goal>run</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <!-- Adds the builds that download Spring Boot, Tomcat, Kotlin and the like. -->
      <id>heavy</id>
      <properties>
        <invoker.selection>*/*/pom.xml</invoker.selection>
      </properties>
    </profile>
  </profiles>
</project>
