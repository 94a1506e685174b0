<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.inlay</groupId>
    <artifactId>inlay-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>inlay</artifactId>
  <description>The one dependency that applications add.</description>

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
      <artifactId>inlay-format</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.inlay</groupId>
      <artifactId>inlay-reader</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.inlay</groupId>
      <artifactId>inlay-writer</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.inlay</groupId>
      <artifactId>inlay-dataset</artifactId>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <!-- This artifact has no classes, so its Javadoc is that of all it brings. -->
      <id>release</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <configuration>
              <legacyMode>true</legacyMode>
              <sourcepath>../core/src/main/java:../codec/src/main/java:../format/src/main/java:../reader/src/main/java:../writer/src/main/java:../dataset/src/main/java</sourcepath>
              <sourceFileIncludes>
                <include>dev/inlay/*.java</include>
                <include>dev/inlay/*/*.java</include>
                <include>dev/inlay/reader/source/*.java</include>
                <include>dev/inlay/dataset/rewrite/*.java</include>
              </sourceFileIncludes>
              <!-- Once the files are listed, javadoc must not find one module's descriptor beside them. -->
              <additionalOptions>--source-path src/none</additionalOptions>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
