package dev.tarn.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tarn.Ingest;
import dev.tarn.Result;
import dev.tarn.Tarn;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.test.KafkaClusterTestKit;
import org.apache.kafka.common.test.TestKitNodes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Reads from a real broker inside this JVM, on loopback. */
@Tag("slow")
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class KafkaIngestTest {
    private static final String TOPIC = "events";
    private static final int PARTITIONS = 3;

    private final List<String> badRecords = new ArrayList<>();

    @Test
    void aRestartGoesOnFromEachPartitionsOffset(@TempDir Path warehouse) throws Exception {
        TestKitNodes nodes = new TestKitNodes.Builder()
                .setCombined(true)
                .setNumBrokerNodes(1)
                .setNumControllerNodes(1)
                .build();
        try (KafkaClusterTestKit cluster = new KafkaClusterTestKit.Builder(nodes).build();
                Tarn tarn = Tarn.open(warehouse)) {
            cluster.format();
            cluster.startup();
            cluster.waitForReadyBrokers();
            String servers = cluster.bootstrapServers();
            try (Admin admin = Admin.create(Map.<String, Object>of("bootstrap.servers", servers))) {
                admin.createTopics(List.of(new NewTopic(TOPIC, PARTITIONS, (short) 1)))
                        .all()
                        .get();
            }
            tarn.execute("CREATE TABLE t (id INT)");

            send(servers, 0, 300);
            try (Ingest ingest = tarn.ingest("kafka").into("t").start()) {
                read(servers, ingest, 301);
            }
            send(servers, 300, 600);

            // This run reads everything, but its last checkpoint fails, as if it had died.
            Ingest doomed = tarn.ingest("kafka")
                    .pipeline("INSERT INTO t SELECT id + 2147483647 FROM incoming")
                    .set("freshness", "1h")
                    .start();
            read(servers, doomed, 301);
            assertThat(assertThrows(RuntimeException.class, doomed::close)).hasMessageContaining("Overflow");

            try (Ingest ingest = tarn.ingest("kafka").into("t").start()) {
                assertThat(ingest.positions()).isEqualTo(Map.of("events-0", 101L, "events-1", 100L, "events-2", 100L));
                read(servers, ingest, 301);
            }
            try (Result totals = tarn.query("SELECT concat_ws(' ', count(*), count(DISTINCT id)) FROM t")) {
                assertThat(totals.iterator().next().getString(0)).isEqualTo("600 600");
            }
            assertThat(badRecords).containsOnly("not JSON");
        }
    }

    private static void send(String servers, int from, int to) {
        try (Producer<String, String> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", servers), new StringSerializer(), new StringSerializer())) {
            producer.send(new ProducerRecord<>(TOPIC, 0, null, "not JSON"));
            for (int id = from; id < to; id++) {
                producer.send(new ProducerRecord<>(TOPIC, id % PARTITIONS, null, "{\"id\": " + id + "}"));
            }
        }
    }

    private void read(String servers, Ingest ingest, int expected) {
        try (KafkaIngest kafka = new KafkaIngest(servers, TOPIC, ingest)) {
            int records = 0;
            while (records < expected) {
                records += kafka.poll((record, cause) -> badRecords.add(record.value()));
            }
            assertThat(records).isEqualTo(expected);
        }
    }
}
