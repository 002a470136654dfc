<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tarn</groupId>
    <artifactId>tarn-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>tarn-samples</artifactId>
  <packaging>pom</packaging>
  <description>Applications built on the public API alone</description>

  <properties>
    <tarn.root>${project.basedir}/..</tarn.root>
  </properties>

  <modules>
    <module>explorer</module>
    <module>shell</module>
    <module>leaderboard</module>
    <module>kafka-ingest</module>
    <module>flink-ingest</module>
    <module>spark</module>
  </modules>
</project>
