<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.inlay</groupId>
    <artifactId>inlay-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>inlay-arrow</artifactId>
  <description>Parquet to and from Apache Arrow's vectors.</description>

  <properties>
    <test.jvm.flags>--add-opens=java.base/java.nio=ALL-UNNAMED</test.jvm.flags>
  </properties>

  <dependencies>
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
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>arrow-vector</artifactId>
      <version>${arrow.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>arrow-memory-core</artifactId>
      <version>${arrow.version}</version>
    </dependency>
    <dependency>
      <!-- Applications choose their own allocator. -->
      <groupId>org.apache.arrow</groupId>
      <artifactId>arrow-memory-unsafe</artifactId>
      <version>${arrow.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
