package dev.tarn.catalog;

import static dev.tarn.Probes.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.Result;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.options.Options;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class CatalogsTest {
    @TempDir
    Path directory;

    private Tarn tarn;

    @BeforeEach
    void open() {
        tarn = Tarn.open(directory.resolve("own"));
        tarn.execute("CREATE DATABASE shop");
        tarn.execute("CREATE TABLE shop.items AS SELECT * FROM (VALUES (1, 'tea'), (2, 'milk')) v (id, name)");
    }

    @AfterEach
    void close() {
        tarn.close();
    }

    private List<String> rows(String sql) {
        try (Result result = tarn.query(sql)) {
            return lines(result);
        }
    }

    private void assertFails(String sql, ErrorKind kind, String words) {
        assertThatThrownBy(() -> tarn.execute(sql))
                .isInstanceOfSatisfying(
                        TarnException.class,
                        failure -> assertThat(failure.kind()).isEqualTo(kind))
                .hasMessageContaining(words)
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    /** The other catalog gets a table of the same name as our own. */
    private void copyChangeAndJoin() {
        tarn.execute("CREATE DATABASE other.shop");
        assertThat(
                        tarn.execute(
                                "CREATE TABLE other.shop.items WITH ('primary-key' = 'id', 'bucket' = '1') AS SELECT id, id * 10 AS price FROM shop.items"))
                .isEqualTo(2);
        tarn.execute("INSERT INTO OTHER.Shop.ITEMS VALUES (3, 30)");
        assertThat(tarn.execute("UPDATE other.shop.items SET price = 11 WHERE id = 1"))
                .isOne();
        assertThat(rows("SELECT name, price FROM shop.items a JOIN other.shop.items b USING (id) ORDER BY id"))
                .containsExactly("tea | 11", "milk | 20");
        assertThat(rows("SELECT sum(price) FROM other.shop.items VERSION AS OF 1"))
                .containsExactly("30");
        assertFails("SELECT * FROM other.shop.item", ErrorKind.NOT_FOUND, "Did you mean 'items'");
        assertThatThrownBy(() ->
                        tarn.execute("CREATE TABLE other.shop.broken AS SELECT CAST(name AS INT) AS n FROM shop.items"))
                .hasMessageContaining("tea");
        assertThat(rows("SHOW TABLES FROM other.shop")).containsExactly("items");
        assertThat(rows("SHOW DATABASES FROM other")).contains("shop");

        tarn.execute("USE other.shop");
        assertThat(rows("SELECT count(*), (SELECT count(*) FROM default_catalog.shop.items) FROM shop.items"))
                .containsExactly("3 | 2");
        tarn.execute("USE CATALOG default_catalog");
        assertThat(rows("SELECT count(*) FROM shop.items")).containsExactly("2");
    }

    @Test
    void anotherWarehouseInStarRocksSpelling() {
        tarn.execute(
                "CREATE EXTERNAL CATALOG other PROPERTIES (\"type\" = \"paimon\", \"paimon.catalog.type\" = \"filesystem\", \"paimon.catalog.warehouse\" = \"%s\")"
                        .formatted(directory.resolve("other").toUri()));
        copyChangeAndJoin();
        assertFails(
                "ALTER TABLE shop.items RENAME TO other.shop.moved", ErrorKind.INVALID_STATEMENT, "another catalog");
        assertThat(rows("SHOW CATALOGS")).containsExactly("default_catalog", "other");
        tarn.execute("DROP CATALOG other");
        assertThatThrownBy(() -> rows("SELECT * FROM other.shop.items"))
                .hasMessageContaining("There is no catalog 'other'");
        assertThat(directory.resolve("other/shop.db/items")).isDirectory();
    }

    @Test
    void aJdbcCatalogInFlinksSpelling() throws Exception {
        Map<String, String> options = Map.of(
                "metastore",
                "jdbc",
                "uri",
                "jdbc:sqlite:" + directory.resolve("catalog.db"),
                "warehouse",
                directory.resolve("other").toString());
        tarn.execute(options.entrySet().stream()
                .map(option -> "'%s' = '%s'".formatted(option.getKey(), option.getValue()))
                .collect(Collectors.joining(", ", "CREATE CATALOG other WITH (", ")")));
        copyChangeAndJoin();
        tarn.execute("ALTER TABLE other.shop.items ADD COLUMN note STRING");
        try (org.apache.paimon.catalog.Catalog paimon = org.apache.paimon.catalog.CatalogFactory.createCatalog(
                CatalogContext.create(Options.fromMap(options)))) {
            assertThat(paimon.getTable(Identifier.create("shop", "items"))
                            .rowType()
                            .getFieldNames())
                    .containsExactly("id", "price", "note");
            tarn.execute("DROP DATABASE other.shop CASCADE");
            assertThat(paimon.listDatabases()).doesNotContain("shop");
        }
    }

    @Test
    void aCommitWaitsForTheLockOfAJdbcCatalog() throws Exception {
        String uri = "jdbc:sqlite:" + directory.resolve("catalog.db");
        for (String name : List.of("earlier", "other")) {
            tarn.execute(
                    "CREATE CATALOG %s WITH ('metastore' = 'jdbc', 'uri' = '%s', 'warehouse' = '%s', 'lock-check-max-sleep' = '20 ms')"
                            .formatted(name, uri, directory.resolve("other")));
        }
        tarn.execute("CREATE DATABASE other.shop");
        tarn.execute("CREATE TABLE other.shop.items (id INT)");
        try (Connection rival = DriverManager.getConnection(uri);
                java.sql.Statement locks = rival.createStatement()) {
            locks.execute(
                    "INSERT INTO paimon_distributed_locks (lock_id, expire_time_seconds) VALUES ('jdbc.shop.items', 600)");
            CompletableFuture<?> insert =
                    CompletableFuture.runAsync(() -> tarn.execute("INSERT INTO other.shop.items VALUES (1)"));
            assertThatThrownBy(() -> insert.get(3, TimeUnit.SECONDS)).isInstanceOf(TimeoutException.class);
            assertThat(rows("SELECT id FROM other.shop.items")).isEmpty();
            locks.execute("DELETE FROM paimon_distributed_locks");
            insert.get();
        }
        assertThat(rows("SELECT id FROM other.shop.items")).containsExactly("1");
    }

    @Tag("slow")
    @Test
    void aRestCatalogGetsEveryCommit() throws IOException {
        try (RestServer server = new RestServer(directory.resolve("other"))) {
            String create =
                    "CREATE EXTERNAL CATALOG other PROPERTIES ('metastore' = 'rest', 'uri' = '%s', 'token.provider' = 'bear', 'token' = '%s')";
            assertFails(create.formatted(server.uri(), "hunter2"), ErrorKind.IO, "Refused Bearer ***");
            tarn.execute(create.formatted(server.uri(), RestServer.TOKEN));
            copyChangeAndJoin();
            assertThat(server.commits()).isEqualTo(3);
            assertFails("ALTER TABLE other.shop.items ADD COLUMN note STRING", ErrorKind.UNSUPPORTED, "REST catalog");
        }
    }

    @Test
    void whatOnlyTheServerDeclaresIsNotBypassed() throws IOException {
        try (RestServer server = new RestServer(directory.resolve("other"))) {
            tarn.execute(
                    "CREATE CATALOG other WITH ('metastore' = 'rest', 'uri' = '%s', 'token.provider' = 'bear', 'token' = '%s')"
                            .formatted(server.uri(), RestServer.TOKEN));
            tarn.execute("CREATE DATABASE other.shop");
            tarn.execute("CREATE TABLE other.shop.items WITH ('primary-key' = 'id') AS SELECT * FROM shop.items");
            server.declare("owner", "x");
            assertThat(rows("SELECT * FROM other.shop.items")).hasSize(2);

            server.declare("query-auth.enabled", "true");
            for (String source : List.of("items", "items$audit_log", "items$files", "items VERSION AS OF 1")) {
                assertFails("SELECT * FROM other.shop." + source, ErrorKind.UNSUPPORTED, "'query-auth.enabled'");
            }
            assertFails("DELETE FROM other.shop.items", ErrorKind.UNSUPPORTED, "'query-auth.enabled'");

            server.declare("query-auth.enabled", "false");
            server.declare("ignore-delete", "true");
            assertFails(
                    "SELECT * FROM other.shop.items",
                    ErrorKind.UNSUPPORTED,
                    "disagree about the option 'ignore-delete'");
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aJdbcCatalogsConnectionsCloseWithIt() throws IOException {
        Path database = directory.resolve("catalog.db");
        for (String name : List.of("first", "second")) {
            tarn.execute("CREATE CATALOG %s WITH ('metastore' = 'jdbc', 'uri' = 'jdbc:sqlite:%s', 'warehouse' = '%s')"
                    .formatted(name, database, directory.resolve("other")));
        }
        tarn.execute("DROP CATALOG first");
        tarn.execute("CREATE DATABASE second.shop");
        assertThat(timesOpen(database)).isPositive();
        tarn.close();
        assertThat(timesOpen(database)).isZero();
    }

    private static long timesOpen(Path file) throws IOException {
        String name = file.toRealPath().toString();
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            long count = 0;
            for (Path descriptor : descriptors.toList()) {
                count += descriptor.toFile().getCanonicalPath().equals(name) ? 1 : 0;
            }
            return count;
        }
    }

    @Test
    void badPropertiesAreNamedAndPasswordsAreNot() {
        String create = "CREATE EXTERNAL CATALOG c PROPERTIES ";
        assertFails(create + "('paimon.catalog.type' = 'hive')", ErrorKind.UNSUPPORTED, "'hive'");
        assertFails(create + "('type' = 'iceberg')", ErrorKind.UNSUPPORTED, "'iceberg'");
        assertFails(create + "('warehose' = 'x')", ErrorKind.INVALID_STATEMENT, "'warehouse'");
        assertFails(
                create + "('warehouse' = 's3://me:hunter2@bucket/lake')", ErrorKind.INVALID_SETTING, "without keys");
        assertFails(create + "('jdbc.password' 'hunter2')", ErrorKind.SYNTAX, "Syntax error");
        assertFails(
                create + "('metastore' = 'jdbc', 'warehouse' = 'x', 'uri' = 'jdbc:nothing:db?password=hunter2')",
                ErrorKind.IO,
                "No suitable driver");
    }
}
