<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.inlay</groupId>
    <artifactId>inlay-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>inlay-dataset</artifactId>
  <description>Folders of files: partitions, save modes, schema merge, sorting and compaction.</description>

  <properties>
    <!-- Logs nothing: the tests that inject faults provoke hundreds of warnings. -->
    <test.jvm.flags>-Djava.util.logging.config.class=java.lang.Object</test.jvm.flags>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.inlay</groupId>
      <artifactId>inlay-core</artifactId>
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
      <!-- These two are loaded only for a footer that has other programs' metadata. -->
      <groupId>org.apache.arrow</groupId>
      <artifactId>arrow-format</artifactId>
      <version>${arrow.version}</version>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
      <version>${jackson.version}</version>
    </dependency>
  </dependencies>
</project>
