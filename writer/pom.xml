<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.inlay</groupId>
    <artifactId>inlay-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>inlay-writer</artifactId>
  <description>Buffers rows, chooses encodings, and builds pages and statistics.</description>

  <dependencies>
    <dependency>
      <groupId>dev.inlay</groupId>
      <artifactId>inlay-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.inlay</groupId>
      <artifactId>inlay-encoding</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.inlay</groupId>
      <artifactId>inlay-codec</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.inlay</groupId>
      <artifactId>inlay-format</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.inlay</groupId>
      <artifactId>inlay-reader</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/filtered</directory>
        <filtering>true</filtering>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <!-- The commit that each file names in created_by. -->
        <groupId>io.github.git-commit-id</groupId>
        <artifactId>git-commit-id-maven-plugin</artifactId>
        <configuration>
          <failOnNoGitDirectory>false</failOnNoGitDirectory>
          <failOnUnableToExtractRepoInfo>false</failOnUnableToExtractRepoInfo>
          <includeOnlyProperties>
            <property>git.commit.id.abbrev</property>
          </includeOnlyProperties>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>revision</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
