<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tarn</groupId>
    <artifactId>tarn-samples</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>tarn-kafka-ingest</artifactId>
  <description>A Kafka topic into a table, exactly once</description>

  <properties>
    <tarn.root>${project.basedir}/../..</tarn.root>
    <kafka.version>4.1.0</kafka.version>
    <!-- The tests are all slow, so only that profile fetches their libraries. -->
    <maven.test.skip>true</maven.test.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tarn</groupId>
      <artifactId>tarn-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-clients</artifactId>
      <version>${kafka.version}</version>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>slow</id>
      <properties>
        <maven.test.skip>false</maven.test.skip>
        <test.jit>-XX:TieredStopAtLevel=1</test.jit>
      </properties>
      <dependencies>
        <dependency>
          <groupId>org.apache.kafka</groupId>
          <artifactId>kafka-test-common-runtime</artifactId>
          <version>${kafka.version}</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
