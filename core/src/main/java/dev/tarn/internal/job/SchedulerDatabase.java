package dev.tarn.internal.job;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.workload.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Opens the database that db-scheduler works on: PostgreSQL or, without a URL, H2 in memory. */
final class SchedulerDatabase {
    static final String TABLE = "tarn_alarms";

    private static final int CONNECTIONS = 8;
    private static final String CREATE = """
            CREATE TABLE IF NOT EXISTS %s (
                task_name VARCHAR(100) NOT NULL, task_instance VARCHAR(100) NOT NULL, task_data BYTEA,
                execution_time TIMESTAMP WITH TIME ZONE NOT NULL, picked BOOLEAN NOT NULL, picked_by VARCHAR(50),
                last_success TIMESTAMP WITH TIME ZONE, last_failure TIMESTAMP WITH TIME ZONE, consecutive_failures INT,
                last_heartbeat TIMESTAMP WITH TIME ZONE, version BIGINT NOT NULL, priority SMALLINT,
                PRIMARY KEY (task_name, task_instance))""".formatted(TABLE);

    private SchedulerDatabase() {}

    static HikariDataSource open(@Nullable String url) {
        if (url != null && !url.startsWith("jdbc:postgresql:")) {
            throw new TarnException(
                    ErrorKind.INVALID_SETTING, "Setting scheduler_url must begin with jdbc:postgresql:.");
        }
        HikariConfig pool = new HikariConfig();
        pool.setJdbcUrl(url == null ? "jdbc:h2:mem:tarn-" + UUID.randomUUID() + ";DB_CLOSE_ON_EXIT=FALSE" : url);
        pool.setDriverClassName((url == null ? org.h2.Driver.class : org.postgresql.Driver.class).getName());
        pool.setMaximumPoolSize(CONNECTIONS);
        pool.setMaxLifetime(0);
        pool.setThreadFactory(Threads.named("tarn-job-pool"));
        HikariDataSource database = null;
        try {
            database = new HikariDataSource(pool);
            createTable(database);
            return database;
        } catch (SQLException | RuntimeException e) {
            if (database != null) {
                database.close();
            }
            // The failure itself is left out, since it may quote the URL.
            String reason = String.valueOf(e.getMessage()).replaceAll("jdbc:\\S*", "…");
            throw new TarnException(ErrorKind.IO, "Cannot use the scheduler's database: " + reason);
        }
    }

    private static void createTable(HikariDataSource database) throws SQLException {
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            try {
                statement.execute(CREATE);
            } catch (SQLException raced) {
                // Of two processes that create it at once, PostgreSQL fails one in spite of IF NOT EXISTS.
                statement.execute(CREATE);
            }
        }
    }
}
