package quickstart;

import dev.tarn.Page;
import dev.tarn.Tarn;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Makes a small log lake in the new directory that it is given, and looks up one user's latest events. */
public final class Main {
    private static final String EVENTS = """
            SELECT device_id, event_time FROM app_log
            WHERE device_id IN (SELECT device_id FROM user_device WHERE user_id = ?)
            ORDER BY event_time DESC""";

    private record Event(String deviceId, long eventTime) {}

    private Main() {}

    public static void main(String[] arguments) throws SQLException {
        try (Tarn tarn = Tarn.open(arguments[0])) {
            tarn.execute("""
                    CREATE TABLE app_log WITH ('bucket' = '4', 'bucket-key' = 'device_id') AS
                    SELECT 'dev-' || (n % 100) AS device_id, n AS event_time FROM range(10000) AS r(n)""");
            tarn.execute("CREATE TABLE user_device (user_id STRING, device_id STRING, PRIMARY KEY (device_id))");
            tarn.execute("INSERT INTO user_device VALUES ('ann', 'dev-6'), ('bo', 'dev-7'), ('ann', 'dev-9')");
            // A row with a known key replaces the one before it.
            tarn.execute("INSERT INTO user_device VALUES ('ann', 'dev-7'), ('ann', 'dev-8')");
            tarn.execute("UPDATE user_device SET user_id = 'bo' WHERE device_id = 'dev-9'");
            tarn.execute("CALL sys.compact('user_device')");
            Page first = tarn.page(EVENTS, 2, null, "ann");
            first.rows().forEach(row -> System.out.println(row.as(Event.class)));
        }
        try (Connection connection = DriverManager.getConnection("jdbc:tarn:" + arguments[0]);
                ResultSet count = connection.createStatement().executeQuery("SELECT count(*) FROM app_log")) {
            count.next();
            System.out.println(count.getLong(1) + " events");
        }
    }
}
