<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.inlay</groupId>
    <artifactId>inlay-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>inlay-format</artifactId>
  <description>The structure of a Parquet file, both ways: footer, pages, indexes and bloom filters.</description>

  <dependencies>
    <dependency>
      <groupId>dev.inlay</groupId>
      <artifactId>inlay-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.inlay</groupId>
      <artifactId>inlay-codec</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.inlay</groupId>
      <artifactId>inlay-codec-native</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <!-- Compiles core's schema of every type too. A test jar would break builds that skip tests. -->
            <id>default-testCompile</id>
            <configuration>
              <useModulePath>false</useModulePath>
              <compileSourceRoots>
                <root>${project.build.testSourceDirectory}</root>
                <root>${project.basedir}/../core/src/test/java</root>
              </compileSourceRoots>
              <testIncludes>
                <include>dev/inlay/format/**/*.java</include>
                <include>dev/inlay/schema/SampleSchema.java</include>
              </testIncludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
