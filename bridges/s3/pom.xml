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

  <artifactId>inlay-s3</artifactId>
  <description>Files and datasets on Amazon S3, through the caller's AWS SDK client.</description>

  <dependencies>
    <dependency>
      <groupId>dev.inlay</groupId>
      <artifactId>inlay-core</artifactId>
    </dependency>
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>s3</artifactId>
      <version>${aws.version}</version>
      <exclusions>
        <!-- Only asynchronous clients need Netty. -->
        <exclusion>
          <groupId>software.amazon.awssdk</groupId>
          <artifactId>netty-nio-client</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>dev.inlay</groupId>
      <artifactId>inlay-reader</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.inlay</groupId>
      <artifactId>inlay-writer</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.inlay</groupId>
      <artifactId>inlay-dataset</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.gaul</groupId>
      <artifactId>s3proxy</artifactId>
      <version>4.1.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-annotations</artifactId>
      <version>2.22</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <!-- Compiles core's contract for storages too. A test jar would break builds that skip tests. -->
            <id>default-testCompile</id>
            <configuration>
              <useModulePath>false</useModulePath>
              <compileSourceRoots>
                <root>${project.build.testSourceDirectory}</root>
                <root>${project.basedir}/../../core/src/test/java</root>
              </compileSourceRoots>
              <testIncludes>
                <include>dev/inlay/s3/*.java</include>
                <include>dev/inlay/io/StorageContract.java</include>
              </testIncludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
