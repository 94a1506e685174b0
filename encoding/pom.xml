<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.inlay</groupId>
    <artifactId>inlay-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>inlay-encoding</artifactId>
  <description>Values and levels to bytes and back, on plain arrays.</description>

  <properties>
    <!-- The release flag hides the JDK classes that the Vector API extends. -->
    <maven.compiler.release/>
    <maven.compiler.source>17</maven.compiler.source>
    <maven.compiler.target>17</maven.compiler.target>
    <test.jvm.flags>--add-modules=jdk.incubator.vector</test.jvm.flags>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.inlay</groupId>
      <artifactId>inlay-core</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>decode-kernels</id>
            <phase>generate-sources</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <arguments>
                <argument>-XX:TieredStopAtLevel=1</argument>
                <argument>src/build/GenerateDecodeKernels.java</argument>
                <argument>${project.build.directory}/generated-sources/kernels</argument>
              </arguments>
              <sourceRoot>${project.build.directory}/generated-sources/kernels</sourceRoot>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs combine.children="append">
            <arg>--add-modules=jdk.incubator.vector</arg>
            <arg>--add-reads=dev.inlay.encoding=jdk.incubator.vector</arg>
          </compilerArgs>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Lets warnings fail the build here too; see src/build/vector/module-info.java. -->
      <id>checks</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>vector-descriptor</id>
                <phase>generate-sources</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/javac</executable>
                  <arguments>
                    <argument>-J-XX:TieredStopAtLevel=1</argument>
                    <argument>-nowarn</argument>
                    <argument>--patch-module=jdk.incubator.vector=src/build/vector</argument>
                    <argument>-d</argument>
                    <argument>${project.build.directory}/vector-descriptor</argument>
                    <argument>src/build/vector/module-info.java</argument>
                  </arguments>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <compilerArgs combine.children="append">
                <arg>--patch-module=jdk.incubator.vector=${project.build.directory}/vector-descriptor</arg>
                <arg>--add-exports=jdk.incubator.vector/jdk.incubator.vector=dev.inlay.encoding</arg>
              </compilerArgs>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <!-- There is no API, so the Javadoc is the module's page alone. -->
      <id>release</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <configuration>
              <additionalOptions>--module dev.inlay.encoding</additionalOptions>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
